package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
)

// Reply is what the endpoint does with one request. Reply{Text: answer} is a plain success.
type Reply struct {
	Text      string
	Reasoning string
	// Usage is what the reply says it took. Without one, that is 1,000 tokens in and 100 out.
	Usage Usage
	// Refusal is sent in place of Text.
	Refusal string
	// CutOff says that Text ended at the limit on output.
	CutOff bool

	// Status, if set, is sent with Header and Body in place of a model's answer. Without a
	// Body, it comes with an error in OpenAI's shape.
	Status int
	Header http.Header
	Body   string

	Fault Fault
}

// Usage counts tokens. Cached and CacheWrite are part of Input, and Reasoning of Output.
type Usage struct {
	Input, Cached, CacheWrite, Output, Reasoning int
}

// Fault is a way to fail below the API.
type Fault int

// The faults.
const (
	// Reset cuts the connection.
	Reset Fault = iota + 1
	// Stall sends nothing until the client gives up.
	Stall
	// Garbage sends a 200 whose body is not JSON.
	Garbage
)

func (r Reply) send(w http.ResponseWriter, request *http.Request, asked Request) {
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), r.Header)
	r.Usage = cmp.Or(r.Usage, Usage{Input: 1000, Output: 100})

	var body string
	switch {
	case r.Fault == Reset:
		reset(w)
		return
	case r.Fault == Stall:
		<-request.Context().Done()
		return
	case r.Fault == Garbage:
		body = "<html>upstream says no"
	case r.Status != 0:
		w.WriteHeader(r.Status)
		body = cmp.Or(r.Body, fmt.Sprintf(`{"error":{"message":%s}}`, quote(http.StatusText(r.Status))))
	case asked.Messages:
		body = r.message()
	case asked.Chat:
		body = r.completion()
	default:
		body = r.response()
	}
	_, _ = io.WriteString(w, body)
}

func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return // The connection has gone already.
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}

func (r Reply) response() string {
	status := `"completed"`
	if r.CutOff {
		status = `"incomplete","incomplete_details":{"reason":"max_output_tokens"}`
	}
	part := fmt.Sprintf(`{"type":"output_text","text":%s,"annotations":[]}`, quote(r.Text))
	if r.Refusal != "" {
		part = fmt.Sprintf(`{"type":"refusal","refusal":%s}`, quote(r.Refusal))
	}
	output := fmt.Sprintf(`{"type":"message","role":"assistant","content":[%s]}`, part)
	if r.Reasoning != "" {
		output = fmt.Sprintf(`{"type":"reasoning","summary":[{"type":"summary_text","text":%s}]},%s`,
			quote(r.Reasoning), output)
	}
	return fmt.Sprintf(`{"object":"response","status":%s,"error":null,"output":[%s],"usage":%s}`,
		status, output, r.Usage.json("input", "output"))
}

func (r Reply) completion() string {
	finish := "stop"
	if r.CutOff {
		finish = "length"
	}
	said := `"content":` + quote(r.Text)
	if r.Refusal != "" {
		said = `"content":null,"refusal":` + quote(r.Refusal)
	}
	return fmt.Sprintf(`{"object":"chat.completion","choices":[{"index":0,"finish_reason":%q,`+
		`"message":{"role":"assistant",%s,"reasoning":%s}}],"usage":%s}`,
		finish, said, quote(r.Reasoning), r.Usage.json("prompt", "completion"))
}

func (r Reply) message() string {
	stop := `"end_turn"`
	switch {
	case r.CutOff:
		stop = `"max_tokens"`
	case r.Refusal != "":
		stop = fmt.Sprintf(`"refusal","stop_details":{"type":"refusal","category":null,"explanation":%s}`, quote(r.Refusal))
	}
	content := fmt.Sprintf(`{"type":"text","text":%s}`, quote(r.Text))
	if r.Reasoning != "" {
		content = fmt.Sprintf(`{"type":"thinking","thinking":%s,"signature":"c2ln"},%s`, quote(r.Reasoning), content)
	}
	u := r.Usage
	return fmt.Sprintf(`{"type":"message","role":"assistant","content":[%s],"stop_reason":%s,"usage":{"input_tokens":%d,`+
		`"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":%d,"output_tokens_details":{"thinking_tokens":%d}}}`,
		content, stop, u.Input-u.Cached-u.CacheWrite, u.Cached, u.CacheWrite, u.Output, u.Reasoning)
}

// json takes the words that an API uses for input and output.
func (u Usage) json(in, out string) string {
	return fmt.Sprintf(`{"%[1]s_tokens":%[3]d,"%[1]s_tokens_details":{"cached_tokens":%[4]d,"cache_write_tokens":%[5]d},`+
		`"%[2]s_tokens":%[6]d,"%[2]s_tokens_details":{"reasoning_tokens":%[7]d}}`,
		in, out, u.Input, u.Cached, u.CacheWrite, u.Output, u.Reasoning)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always marshals.
	return string(quoted)
}
