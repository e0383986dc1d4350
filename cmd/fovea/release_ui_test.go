//go:build unix

package main

import "testing"

func TestTheWindowShowsReleasedTasksAndSettings(t *testing.T) {
	t.Parallel()
	p := visit(t, upgrader(t).serveUI())
	p.sees("Opening hours", "Find the opening hours",
		"Zoë’s <new> member", "Add {{member}}.", `Choose the "Gold" plan.`, "http://club.test/new.html?from={{desk}}")
	await[bool](p, "getComputedStyle(document.documentElement).colorScheme === 'dark'")
	p.clicks("Settings")
	for _, setting := range []string{"http://127.0.0.1:36671/v1", "club-vision"} {
		await[bool](p, "[...document.querySelectorAll('input')].some(field => field.value === '"+setting+"')")
	}
}
