package main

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

// spending is what a model was asked and what it wrote. Hidden reasoning is not counted.
type spending struct {
	calls, input, uncached, output int
}

func (s spending) plus(other spending) spending {
	return spending{s.calls + other.calls, s.input + other.input, s.uncached + other.uncached, s.output + other.output}
}

// countingProxy passes one task's requests on to an endpoint, and counts those that it answers.
// It counts for itself, so that every tool and endpoint is measured alike.
type countingProxy struct {
	baseURL, key string
	// unwrap turns an answer of the form {"text": "..."} into that text.
	unwrap bool

	mu    sync.Mutex
	meter *meter
	spent spending
	// err is why spent is incomplete.
	err error
}

func (p *countingProxy) serve(ctx context.Context) *modeltest.Server {
	p.meter = newMeter()
	return modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		reply, err := p.forward(ctx, request)
		if err != nil {
			return modeltest.Reply{Status: http.StatusBadGateway, Body: `{"error":{"message":` + jsonString(err.Error()) + `}}`}
		}
		if reply.Status != http.StatusOK {
			return reply
		}
		answer, err := answerIn(reply.Body)
		var wrapped struct{ Text *string }
		if p.unwrap && json.Unmarshal([]byte(answer), &wrapped) == nil && wrapped.Text != nil {
			answer = *wrapped.Text
			reply = modeltest.Reply{Text: answer}
		}
		p.count(request, answer, err)
		return reply
	})
}

func (p *countingProxy) forward(ctx context.Context, request modeltest.Request) (modeltest.Reply, error) {
	address := strings.TrimSuffix(p.baseURL, "/") + strings.TrimPrefix(request.Path, "/v1")
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(request.Body))
	if err != nil {
		return modeltest.Reply{}, err
	}
	outgoing.Header.Set("Content-Type", "application/json")
	if p.key != "" {
		outgoing.Header.Set("Authorization", "Bearer "+p.key)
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

func (p *countingProxy) count(request modeltest.Request, answer string, unreadable error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := errors.Join(unreadable, p.meter.add(request)); err != nil {
		p.err = err
		return
	}
	last := len(p.meter.total) - 1
	p.spent = p.spent.plus(spending{1, p.meter.total[last], p.meter.uncached[last], len(p.meter.split(answer))})
}

func (p *countingProxy) total() (spending, error) {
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
