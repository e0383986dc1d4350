package model

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

var passingFailures = []modeltest.Reply{
	{Status: http.StatusTooManyRequests},
	{Status: http.StatusInternalServerError},
	raw(http.StatusBadGateway, "<html>Bad gateway</html>"),
	{Fault: modeltest.Reset},
	{Fault: modeltest.Garbage},
	raw(http.StatusOK, `{}`),
	raw(http.StatusOK, `{"status":"completed","output":[{"type":"mess`),
	raw(http.StatusOK, `{"error":{"code":502,"message":"Provider returned error"}}`),
	raw(http.StatusOK, `{"status":"failed","error":{"code":"server_error"}}`),
	raw(http.StatusOK, `{"choices":[{"finish_reason":"error","message":{"content":"{}"}}]}`),
}

func TestEveryQuestionGetsItsOwnAnswerWhenThirtyPercentOfCallsFail(t *testing.T) {
	for _, api := range allAPIs {
		random := rand.New(rand.NewPCG(4, 2))
		r := newTestClient(t, Config{API: api}, func(request modeltest.Request) modeltest.Reply {
			if random.Float64() < 0.3 {
				return passingFailures[random.IntN(len(passingFailures))]
			}
			return modeltest.Reply{Text: request.Text()}
		})
		var calls int
		for n := range 300 {
			reply, err := r.Ask(t.Context(), Question{Stable: []string{strconv.Itoa(n)}})
			if err != nil || reply.Text != strconv.Itoa(n) || reply.Usage.InputTokens != 1000 {
				t.Fatalf("%s, question %d: %+v, %v", api, n, reply, err)
			}
			calls += reply.Calls
		}
		if calls != len(r.requests()) || calls < 400 {
			t.Errorf("%s: counted %d calls of %d", api, calls, len(r.requests()))
		}
	}
}

func TestAFailureThatStaysIsRetriedWithGrowingWaitsThenReported(t *testing.T) {
	for _, reply := range passingFailures[1:] {
		r := newTestClient(t, Config{API: chatAPI}, inTurn(reply))
		_, failed := r.mustFail(t, Unreachable)
		if len(r.waits) != 9 || !strings.Contains(failed.Cause, "after 10 attempts") {
			t.Fatalf("%+v: waits %v, then %v", reply, r.waits, failed)
		}
		for i, millis := range []int{250, 500, 1000, 2000, 4000, 4000, 4000, 4000, 4000} {
			if most := time.Duration(millis) * time.Millisecond; r.waits[i] > most || r.waits[i] < most*3/4 {
				t.Errorf("wait %d is %v, want just under %v", i, r.waits[i], most)
			}
		}
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	for _, c := range []struct {
		name, value string
		least, most time.Duration
	}{
		{"Retry-After", "7", 7 * time.Second, 7 * time.Second},
		{"Retry-After-Ms", "1500", 1500 * time.Millisecond, 1500 * time.Millisecond},
		{"Retry-After", time.Now().Add(time.Minute).UTC().Format(http.TimeFormat), 30 * time.Second, time.Minute},
		{"Retry-After", "NaN", time.Millisecond, firstBackoff},
		{"Retry-After", "-3", time.Millisecond, firstBackoff},
	} {
		limited := modeltest.Reply{Status: http.StatusTooManyRequests, Header: http.Header{c.name: {c.value}}}
		r := newTestClient(t, Config{}, inTurn(limited, answer))
		r.mustAsk(t)
		if len(r.waits) != 1 || r.waits[0] < c.least || r.waits[0] > c.most {
			t.Errorf("%s %s: waited %v", c.name, c.value, r.waits)
		}
	}
}

func TestALongRetryAfterIsReportedAndNotWaitedFor(t *testing.T) {
	limited := modeltest.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}}
	r := newTestClient(t, Config{}, inTurn(limited))
	if _, failed := r.mustFail(t, Unreachable); len(r.waits) != 0 || !strings.Contains(failed.Cause, "1h0m0s") {
		t.Errorf("waited %v, then %v", r.waits, failed)
	}
}

func TestAStallIsRetriedFourTimesThenNamed(t *testing.T) {
	r := newTestClient(t, Config{Timeout: 30 * time.Millisecond}, inTurn(modeltest.Reply{Fault: modeltest.Stall}))
	if reply, failed := r.mustFail(t, Timeout); reply.Calls != 5 || !strings.Contains(failed.Cure, "--model-timeout") {
		t.Errorf("%v after %d calls", failed, reply.Calls)
	}
}

func TestAnAnswerAfterAStallIsTaken(t *testing.T) {
	r := newTestClient(t, Config{Timeout: 250 * time.Millisecond}, inTurn(modeltest.Reply{Fault: modeltest.Stall}, answer))
	if reply := r.mustAsk(t); reply.Text != testAnswer || reply.Calls < 2 {
		t.Errorf("got %+v", reply)
	}
}

func TestAClosedPortIsReportedSoonUnlessItOnceAnswered(t *testing.T) {
	cold := newTestClient(t, Config{}, inTurn(answer))
	// Nothing listens at this end of a connection, and no other test's server can take its port.
	held, err := net.Dial("tcp", strings.Split(cold.server.URL, "/")[2])
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	cold.sendTo(held.LocalAddr().String())
	if reply, failed := cold.mustFail(t, Unreachable); reply.Calls != 3 || !strings.Contains(failed.Cure, "--base-url") {
		t.Errorf("%v after %d calls", failed, reply.Calls)
	}
	warm := newTestClient(t, Config{}, inTurn(answer))
	warm.mustAsk(t)
	warm.server.Close()
	if reply, _ := warm.mustFail(t, Unreachable); reply.Calls != 10 {
		t.Errorf("gave up on a restarting server after %d calls", reply.Calls)
	}
}

func TestCancellingEndsACallInFlight(t *testing.T) {
	for _, api := range allAPIs {
		ctx, cancel := context.WithCancel(t.Context())
		r := newTestClient(t, Config{API: api}, func(modeltest.Request) modeltest.Reply {
			cancel()
			return modeltest.Reply{Fault: modeltest.Stall}
		})
		if reply, err := r.Ask(ctx, question); !errors.Is(err, context.Canceled) || reply.Calls != 1 {
			t.Errorf("%s: %v after %d calls", api, err, reply.Calls)
		}
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	limited := modeltest.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"100"}}}
	r := newTestClient(t, Config{OnRetry: func(string, time.Duration) { cancel() }}, inTurn(limited))
	r.sleep = sleep
	if reply, err := r.Ask(ctx, question); !errors.Is(err, context.Canceled) || reply.Calls != 1 {
		t.Errorf("%v after %d calls", err, reply.Calls)
	}
}

func TestWorkersCanShareAClient(t *testing.T) {
	r := newTestClient(t, Config{}, func(request modeltest.Request) modeltest.Reply {
		if !request.Chat {
			return modeltest.Reply{Status: http.StatusNotFound}
		}
		return modeltest.Reply{Text: request.Text()}
	})
	var workers sync.WaitGroup
	for n := range 8 {
		workers.Go(func() {
			if reply, err := r.Ask(t.Context(), Question{Stable: []string{strconv.Itoa(n)}}); reply.Text != strconv.Itoa(n) {
				t.Errorf("worker %d got %q, %v", n, reply.Text, err)
			}
		})
	}
	workers.Wait()
}
