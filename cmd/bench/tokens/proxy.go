package tokens

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

// Spending is what a model was asked and what it wrote. Hidden reasoning is not counted.
type Spending struct {
	Calls    int `json:"calls"`
	Input    int `json:"input"`
	Uncached int `json:"uncached"`
	Output   int `json:"output"`
}

// Plus adds two spendings.
func (s Spending) Plus(other Spending) Spending {
	return Spending{s.Calls + other.Calls, s.Input + other.Input, s.Uncached + other.Uncached, s.Output + other.Output}
}

// Proxy passes one task's requests on to an endpoint, and counts those that it answers.
// It counts for itself, so that every tool and endpoint is measured alike.
type Proxy struct {
	BaseURL, Key string
	// Unwrap turns an answer of the form {"text": "..."} into that text.
	Unwrap bool

	mu    sync.Mutex
	meter *Meter
	spent Spending
	// err is why spent is incomplete.
	err error
}

// Serve starts the endpoint to use in place of BaseURL. The caller closes it.
func (p *Proxy) Serve(ctx context.Context) *modeltest.Server {
	p.meter = NewMeter()
	return modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		reply, err := p.forward(ctx, request)
		if err != nil {
			message, _ := json.Marshal(err.Error()) // A string always marshals.
			return modeltest.Reply{Status: http.StatusBadGateway, Body: `{"error":{"message":` + string(message) + `}}`}
		}
		if reply.Status != http.StatusOK {
			return reply
		}
		answer, err := answerIn(reply.Body)
		var wrapped struct{ Text *string }
		if p.Unwrap && json.Unmarshal([]byte(answer), &wrapped) == nil && wrapped.Text != nil {
			answer = *wrapped.Text
			reply = modeltest.Reply{Text: answer}
		}
		p.count(request, answer, err)
		return reply
	})
}

func (p *Proxy) forward(ctx context.Context, request modeltest.Request) (modeltest.Reply, error) {
	address := strings.TrimSuffix(p.BaseURL, "/") + strings.TrimPrefix(request.Path, "/v1")
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(request.Body))
	if err != nil {
		return modeltest.Reply{}, err
	}
	outgoing.Header.Set("Content-Type", "application/json")
	if p.Key != "" {
		outgoing.Header.Set("Authorization", "Bearer "+p.Key)
	}
	response, err := http.DefaultClient.Do(outgoing)
	if err != nil {
		return modeltest.Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return modeltest.Reply{
		Status: response.StatusCode, Body: string(body), Header: http.Header{"Retry-After": response.Header.Values("Retry-After")},
	}, err
}

func (p *Proxy) count(request modeltest.Request, answer string, unreadable error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := errors.Join(unreadable, p.meter.Add(request)); err != nil {
		p.err = err
		return
	}
	last := len(p.meter.Total) - 1
	p.spent = p.spent.Plus(Spending{1, p.meter.Total[last], p.meter.Uncached[last], len(p.meter.split(answer))})
}

// Total returns what has been counted, and an error if a request or a reply could not be.
func (p *Proxy) Total() (Spending, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.spent, p.err
}

// answerIn returns the model's text from a reply of either API.
func answerIn(body string) (answer string, err error) {
	var wire struct {
		Output  []wireMessage
		Choices []struct{ Message wireMessage }
	}
	err = json.Unmarshal([]byte(body), &wire)
	for _, choice := range wire.Choices {
		wire.Output = append(wire.Output, choice.Message)
	}
	for _, message := range wire.Output {
		for _, part := range message.Content {
			answer += part.Text
		}
	}
	return answer, err
}
