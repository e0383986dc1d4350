// Package tokens counts what a task asks of a model, whatever its endpoint reports.
package tokens

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"image"
	_ "image/jpeg" // Requests hold JPEG or PNG pictures.
	_ "image/png"
	"math"
	"strings"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

// shortestCached is the length, in tokens, below which providers cache no prefix.
const shortestCached = 1024

// Meter counts the tokens of one task's requests as OpenAI does: text by o200k_base, and pictures
// by patches. The schema comes first.
type Meter struct {
	tokenizer *codec.Codec
	seed      maphash.Seed
	// prefixes holds a hash of every prefix of every request so far.
	prefixes map[uint64]bool
	// Total and Uncached have an entry for each request. Uncached tokens are those after the
	// longest prefix shared with an earlier request.
	Total, Uncached []int
}

// NewMeter returns a meter that has seen no request.
func NewMeter() *Meter {
	return &Meter{tokenizer: codec.NewO200kBase(), seed: maphash.MakeSeed(), prefixes: map[uint64]bool{}}
}

// Add counts the task's next request.
func (m *Meter) Add(request modeltest.Request) error {
	var wire struct{ Input, Messages []wireMessage }
	if err := json.Unmarshal(request.Body, &wire); err != nil {
		return err
	}
	parts := []wirePart{{Text: string(request.Schema())}}
	for _, message := range append(wire.Input, wire.Messages...) {
		parts = append(parts, message.Content...)
	}
	var prefix maphash.Hash
	prefix.SetSeed(m.seed)
	total, cached := 0, 0
	extend := func(piece string, tokens int) {
		prefix.WriteString(piece)
		if total += tokens; m.prefixes[prefix.Sum64()] && total >= shortestCached {
			cached = total
		}
		m.prefixes[prefix.Sum64()] = true
	}
	for _, part := range parts {
		for _, token := range m.split(part.Text) {
			extend(token, 1)
		}
		if part.Picture != "" {
			tokens, err := pictureTokens(part.Picture)
			if err != nil {
				return err
			}
			extend(string(part.Picture), tokens)
		}
	}
	m.Total, m.Uncached = append(m.Total, total), append(m.Uncached, total-cached)
	return nil
}

func (m *Meter) split(text string) []string {
	_, tokens, _ := m.tokenizer.Encode(text) // It fails only on a broken vocabulary.
	return tokens
}

func pictureTokens(picture dataURL) (int, error) {
	_, encoded, _ := strings.Cut(string(picture), ",")
	size, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return 0, fmt.Errorf("counting a picture's tokens: %w", err)
	}
	return int(math.Ceil(math.Ceil(float64(size.Width)/32) * math.Ceil(float64(size.Height)/32) * 1.2)), nil
}

// wireMessage is a message of either API. Unlike modeltest.Request it keeps texts, pictures and
// the model's own earlier words in their order, on which a prefix depends.
type wireMessage struct{ Content wireContent }

type wirePart struct {
	Text    string
	Picture dataURL `json:"image_url"`
}

// wireContent is a list of parts, or a string that stands for one.
type wireContent []wirePart

func (c *wireContent) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*c = wireContent{{}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]wirePart)(c))
}

// dataURL is a picture, which Chat Completions wraps in an object.
type dataURL string

func (d *dataURL) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*string)(d))
	}
	return json.Unmarshal(data, &struct{ URL *string }{(*string)(d)})
}
