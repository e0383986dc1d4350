package model

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	// maxRetries lets a question fail 6 times in a million when 30% of attempts do.
	maxRetries = 9
	// maxTimeoutRetries is lower, because each of these has taken the whole time limit.
	maxTimeoutRetries = 4
	// maxColdRetries is for an endpoint that has never taken a connection: most likely its
	// address is wrong or its server is not running.
	maxColdRetries = 2

	firstBackoff   = 250 * time.Millisecond
	longestBackoff = 4 * time.Second
	// longestLimitBackoff makes the retries outlast a rate limit that is counted by the minute.
	longestLimitBackoff = 30 * time.Second
	longestRetryAfter   = 2 * time.Minute
)

// retrier is the retry policy of one question.
type retrier struct {
	retries, timeouts int
}

// next returns the wait before another attempt, or false if there should be none.
func (r *retrier) next(f *failure, reached bool) (time.Duration, bool) {
	if f.kind == Timeout {
		r.timeouts++
	}
	if !f.transient || f.retryAfter > longestRetryAfter ||
		r.retries >= maxRetries || r.timeouts > maxTimeoutRetries || (!reached && r.retries >= maxColdRetries) {
		return 0, false
	}
	longest := longestBackoff
	if f.status == http.StatusTooManyRequests {
		longest = longestLimitBackoff
	}
	backoff := min(firstBackoff<<r.retries, longest)
	r.retries++
	// Jitter keeps workers that failed together from returning together.
	jitter := rand.N(backoff / 4)
	return max(backoff-jitter, f.retryAfter), true
}

// retryAfter returns the wait that a reply asks for, or 0.
func retryAfter(header http.Header) time.Duration {
	if wait, ok := parseWait(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait
	}
	if wait, ok := parseWait(header.Get("Retry-After"), time.Second); ok {
		return wait
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

func parseWait(text string, unit time.Duration) (time.Duration, bool) {
	const year = 365 * 24 * time.Hour // Keeps the product inside a Duration.
	count, err := strconv.ParseFloat(text, 64)
	return time.Duration(min(count*float64(unit), float64(year))), err == nil && count >= 0
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
