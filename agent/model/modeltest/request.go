package modeltest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Request is one question, the same whichever API carried it. Its methods parse the body
// on first use, so a script that calls none costs next to nothing. They panic on a body
// that no model API would accept.
type Request struct {
	Body []byte
	// Received is when the last byte of Body arrived.
	Received time.Time
	Path     string
	Header   http.Header
	// Chat and Messages say which API carried it. Both are false for Responses.
	Chat, Messages bool

	parsed func() *content
}

// Model returns the name of the model that was asked.
func (r Request) Model() string { return r.parsed().model }

// Instructions returns the system or developer message.
func (r Request) Instructions() string { return r.parsed().instructions }

// Texts returns the text parts that follow the instructions, in order.
func (r Request) Texts() []string { return r.parsed().texts }

// Text returns Texts as lines of one string.
func (r Request) Text() string { return strings.Join(r.Texts(), "\n") }

// Pictures returns the picture files, in order.
func (r Request) Pictures() [][]byte { return r.parsed().pictures }

// SchemaName returns the name of the strict schema, or "" if none was sent. Messages sends no name.
func (r Request) SchemaName() string { return r.parsed().format.Name }

// Schema returns the strict schema, or nil if none was sent.
func (r Request) Schema() json.RawMessage { return r.parsed().format.Schema }

type content struct {
	model        string
	instructions string
	texts        []string
	pictures     [][]byte
	format       format
}

type format struct {
	Name   string
	Schema json.RawMessage
}

type message struct {
	Role    string
	Content parts
}

type part struct {
	Text    string
	Picture picture `json:"image_url"`
	Source  struct{ Data []byte }
}

// parts is a list of parts, or a string that stands for one text part.
type parts []part

func (p *parts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*p = parts{{}}
		return json.Unmarshal(data, &(*p)[0].Text)
	}
	return json.Unmarshal(data, (*[]part)(p))
}

// picture is a data URL, which Chat Completions wraps in an object.
type picture []byte

func (p *picture) UnmarshalJSON(data []byte) error {
	var wrapped struct{ URL string }
	var err error
	if data[0] == '"' {
		err = json.Unmarshal(data, &wrapped.URL)
	} else {
		err = json.Unmarshal(data, &wrapped)
	}
	if err != nil {
		return err
	}
	_, encoded, _ := strings.Cut(wrapped.URL, ",")
	*p, err = base64.StdEncoding.DecodeString(encoded)
	return err
}

func newRequest(body []byte, received time.Time) Request {
	return Request{Body: body, Received: received, parsed: sync.OnceValue(func() *content { return parse(body) })}
}

func parse(body []byte) *content {
	var wire struct {
		Model           string
		Input, Messages []message
		System          parts
		OutputConfig    struct{ Format *format } `json:"output_config"`
		Text            struct{ Format *format }
		ResponseFormat  struct {
			JSONSchema format `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		panic(fmt.Sprintf("modeltest: malformed request: %v", err))
	}
	c := &content{model: wire.Model, format: wire.ResponseFormat.JSONSchema}
	if f := cmp.Or(wire.Text.Format, wire.OutputConfig.Format); f != nil {
		c.format = *f
	}
	for _, m := range slices.Concat([]message{{Content: wire.System}}, wire.Input, wire.Messages) {
		for _, p := range m.Content {
			switch {
			case p.Picture != nil:
				c.pictures = append(c.pictures, p.Picture)
			case p.Source.Data != nil:
				c.pictures = append(c.pictures, p.Source.Data)
			case m.Role == "user":
				c.texts = append(c.texts, p.Text)
			default:
				c.instructions += p.Text
			}
		}
	}
	return c
}
