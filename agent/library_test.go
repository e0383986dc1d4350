package agent_test

// This file imports nothing of fovea's but package agent, as a program need not.

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent"
)

func TestAProgramSetsItsOptionsThroughThisPackageAlone(t *testing.T) {
	t.Parallel()
	typed := make(chan string, 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("pin") {
			typed <- r.FormValue("pin")
		}
		_, _ = io.WriteString(w, `<!doctype html><form><input name=pin style="position: fixed; inset: 0; width: 400px; height: 300px"></form>`)
	}))
	defer site.Close()
	turns := []string{
		`{"type":"type","x":200,"y":200,"text":"{{PIN}}","replace":false,"enter":false,"effect":"none"},{"type":"key","keys":"Enter","effect":"none"}`,
		`{"type":"done","success":true,"answer":"in","data":{"n":1}}`,
	}
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		decision := `{"previous":"none","rationale":"Go on.","plan":null,"notes":null,"actions":[` + turns[0] + `]}`
		turns = turns[min(1, len(turns)-1):]
		_, _ = fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%q}}],"usage":{"prompt_tokens":1000000}}`, decision)
	}))
	defer endpoint.Close()

	pin, secretErr := agent.NewSecret("PIN", "open-sesame")
	keys, keysErr := agent.ParseKeys("default,ctrl+p")
	schema, schemaErr := agent.ParseSchema([]byte(`{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]}`))
	if err := errors.Join(secretErr, keysErr, schemaErr); err != nil {
		t.Fatal(err)
	}
	var steps []agent.Step
	var screen agent.Screen
	result, err := agent.Run(t.Context(), "enter {{PIN}}", agent.Config{
		URL: site.URL, Out: t.TempDir(), Hint: "One field.", Allow: []string{"127.0.0.1"}, Timeout: time.Minute, MaxCost: 10,
		Model:   agent.ModelConfig{Model: "own", BaseURL: endpoint.URL, API: "chat", Prices: &agent.Prices{Input: 2}},
		Browser: agent.BrowserOptions{Headless: true, Viewport: image.Pt(800, 600)},
		Overlay: &agent.Overlay{Grid: true}, Coords: agent.Thousandths, Before: agent.BeforeOff,
		Secrets: []agent.Secret{pin}, Keys: keys, Schema: schema,
		OnStep:   func(step agent.Step) { steps = append(steps, step) },
		OnScreen: func(now agent.Screen) { screen = now },
	})
	if err != nil || result.Status != agent.Success || string(result.Data) != `{"n":1}` || result.Usage.KnownDollars() != 4 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if len(typed) != 1 || <-typed != "open-sesame" || len(steps) != 2 || screen.Frame.Size() != image.Pt(800, 600) {
		t.Errorf("the secret did not arrive, or the callbacks got %d steps and a screen of %v", len(steps), screen.Frame.Size())
	}
}

func TestNothingThatAProgramSetsIsOverwritten(t *testing.T) {
	for _, options := range []agent.BrowserOptions{{DownloadDir: t.TempDir()}, {Marks: true}} {
		if _, err := agent.Run(t.Context(), "do it", agent.Config{Browser: options}); !errors.Is(err, agent.ErrInput) || !strings.Contains(err.Error(), "DownloadDir") {
			t.Errorf("%+v gave %v", options, err)
		}
	}
	if _, _, err := agent.Extract[struct{ N int }](t.Context(), "count", agent.Config{Schema: new(agent.Schema)}); !errors.Is(err, agent.ErrInput) || !strings.Contains(err.Error(), "Config.Schema") {
		t.Errorf("an Extract with a schema gave %v", err)
	}
}

func TestTheExportedNames(t *testing.T) {
	want := strings.Fields(`Run Extract Open NewAction Session Session.Do Session.Check Session.Screen Session.Close Task
		ErrInput ErrNoModel ErrNotDone BadInput
		TryModel Finding
		Config ModelConfig BrowserOptions Person Position Action Prices Overlay Coords BeforeSize Secret Keys Schema
		NewSecret ParseKeys ParseSchema Pixels Thousandths Fractions BeforeFull BeforeHalf BeforeOff
		DefaultMaxSteps DefaultMaxFailures DefaultMaxActions DefaultHistory DefaultTimeout
		Result Outcome Value Verdict Step Screen Status Success Failed Unverified Stopped NeedsInput Errored`)
	var got []string
	paths, _ := filepath.Glob("*.go") // The pattern is valid.
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				name := node.Name.Name
				if node.Recv != nil {
					name = fmt.Sprint(node.Recv.List[0].Type.(*ast.StarExpr).X, ".", name)
				}
				got = append(got, name)
				return false
			case *ast.TypeSpec:
				got = append(got, node.Name.Name)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					got = append(got, name.Name)
				}
			}
			return true
		})
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the package exports\n%v\nand promises\n%v", got, want)
	}
}
