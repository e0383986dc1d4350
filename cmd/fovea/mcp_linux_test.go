package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestChromeStartsAgainAfterItDiesAndLocalAddressesStayShut(t *testing.T) {
	t.Parallel()
	site := servePage(t, `<title>Theirs</title>`)
	c := newUser(t).connect(nil, "--proxy", servePublicly(t, site, site))
	c.does("goto", at(publicSite), "Theirs")

	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", c.Process.Pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	// This call may meet the dying Chrome or find it dead, and fails both ways.
	c.isRefused("reload", `{}`, "Chrome")
	c.isRefused("goto", at(site.URL), "127.0.0.1 is blocked")
	c.does("goto", at(publicSite), "Theirs")
	c.leave()
}
