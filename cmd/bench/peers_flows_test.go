package main

import (
	"net/http"
	"strings"
	"testing"
)

func TestARunCountsOnlyIfItPostedTheRightResultOnce(t *testing.T) {
	site := serveFlow(flow{want: "a=1"})
	defer site.Close()
	for _, c := range []struct {
		posts  []string
		counts bool
	}{{[]string{"a=1"}, true}, {nil, false}, {[]string{"a=2"}, false}, {[]string{"a=1", "a=1"}, false}, {[]string{"a=1"}, true}} {
		for _, body := range c.posts {
			response, err := http.Post(site.URL+"/result", "text/plain", strings.NewReader(body))
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
		}
		if _, err := site.judge(1); (err == nil) != c.counts {
			t.Errorf("after %q, the verdict is %v", c.posts, err)
		}
	}
}
