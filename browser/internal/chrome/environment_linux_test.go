package chrome

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

func setLocale(t *testing.T, variables string) {
	for _, name := range []string{"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"} {
		t.Setenv(name, "")
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func TestChromeGetsAUTF8LocaleWhateverOursIs(t *testing.T) {
	for _, ours := range []string{"", "LC_ALL=C", "LANG=POSIX", "LANG=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX.UTF-8", "LANG=C.UTF-8"} {
		t.Run(ours, func(t *testing.T) {
			setLocale(t, ours)
			ask := exec.Command("locale", "charmap")
			ask.Env = environment("", t.TempDir())
			if got := string(must(ask.CombinedOutput())(t)); got != "UTF-8\n" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestAccentedFilesGoBothWaysWithoutAUTF8Locale(t *testing.T) {
	setLocale(t, "LANG=de_DE.missing")
	ctx, dir := bounded(t), filepath.Join(t.TempDir(), "Zoë")
	c := start(t, Options{})
	must(devtools.Call(ctx, c.Conn.Session(""), browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir,
	}))(t)
	tab := open(t, c, serve(t, `<meta charset=utf-8><a id=link download=résumé.txt href="data:,mine"></a><input id=field type=file>`))
	evaluate(t, tab, `link.click()`)
	path := filepath.Join(dir, "résumé.txt")
	eventually(t, "the download has arrived", func() bool {
		data, _ := os.ReadFile(path)
		return string(data) == "mine"
	})

	field := must(devtools.Call(ctx, tab, runtime.Evaluate, runtime.EvaluateParams{Expression: "field"}))(t).Result
	must(devtools.Call(ctx, tab, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{path}, ObjectID: field.ObjectID}))(t)
	if got := evaluate(t, tab, `[field.files[0].name, await field.files[0].text()]`); got != "résumé.txt,mine" {
		t.Errorf("the page got %q", got)
	}
}
