package settings

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/guard"
)

func TestAFileCannotPickAProgramOrLoosenAGuard(t *testing.T) {
	for name := range strings.FieldsSeq("chrome cdp insecure proxy profile allow file secret yes keys out prices schema key-command") {
		variable := "FOVEA_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		t.Run(name, func(t *testing.T) {
			sources{yaml: name + ": true"}.refuse(t, "fovea.yaml, line 1", "may not", "--"+name, variable)
			sources{dotenv: variable + "=true"}.refuse(t, ".env, line 1", "may not", "--"+name)
		})
	}
}

func TestEachKeyGoesOnlyToItsEndpoint(t *testing.T) {
	const others = "AZURE_OPENAI_API_KEY=azure ANTHROPIC_API_KEY=anthropic GEMINI_API_KEY=gemini OPENROUTER_API_KEY=router "
	const all = others + "OPENAI_API_KEY=openai "
	for name, c := range map[string]struct {
		sources
		key string
	}{
		"the default":               {sources{env: all}, "openai"},
		"no borrowing":              {sources{env: others}, ""},
		"fovea's comes first":       {sources{env: all + "FOVEA_API_KEY=fovea"}, "fovea"},
		"environment first":         {sources{env: all, dotenv: "FOVEA_API_KEY=file"}, "openai"},
		"a flag's URL":              {sources{env: all, flags: "--base-url http://a.test", yaml: "base-url: http://b.test"}, "openai"},
		"a variable's URL":          {sources{env: all + "OPENAI_BASE_URL=http://a.test"}, "openai"},
		"Anthropic":                 {sources{env: all, flags: "--base-url https://api.anthropic.com/v1"}, "anthropic"},
		"own key in .env":           {sources{env: "OPENAI_API_KEY=openai", dotenv: "GEMINI_API_KEY=file", flags: "--base-url https://generativelanguage.googleapis.com"}, "file"},
		"OpenRouter":                {sources{env: all, flags: "--base-url https://openrouter.ai/api/v1"}, "router"},
		"Bedrock":                   {sources{env: all + "AWS_BEARER_TOKEN_BEDROCK=aws", flags: "--base-url https://bedrock-runtime.eu-west-1.amazonaws.com"}, "aws"},
		"not OpenAI's at Anthropic": {sources{env: "OPENAI_API_KEY=sk-proj-1", flags: "--base-url https://api.anthropic.com/v1"}, ""},
		"Anthropic's as OpenAI's":   {sources{env: "OPENAI_API_KEY=sk-ant-1", flags: "--base-url https://api.anthropic.com/v1"}, "sk-ant-1"},
		"Messages elsewhere":        {sources{env: others, flags: "--base-url https://a.test --api messages"}, ""},
		"a look-alike":              {sources{env: others, flags: "--base-url https://notopenrouter.ai/api.anthropic.com"}, ""},
		"Azure":                     {sources{env: all + "AZURE_OPENAI_ENDPOINT=https://a.test"}, "azure"},
		"away from Azure":           {sources{env: others + "AZURE_OPENAI_ENDPOINT=https://a.test", flags: "--base-url https://b.test"}, ""},
		"a file names Azure":        {sources{env: others, dotenv: "AZURE_OPENAI_ENDPOINT=https://b.test", flags: "--base-url https://b.test"}, ""},
		"all in .env":               {sources{env: all, dotenv: "OPENAI_BASE_URL=http://a.test\nOPENAI_API_KEY=file"}, "file"},
		"YAML and .env":             {sources{env: all, dotenv: "OPENAI_API_KEY=file", yaml: "base-url: http://a.test"}, "file"},
		"no expansion":              {sources{env: all, dotenv: "OPENAI_BASE_URL=http://a.test\nOPENAI_API_KEY=${OPENAI_API_KEY}"}, "${OPENAI_API_KEY}"},
		"a keyless server":          {sources{yaml: "base-url: http://a.test"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := c.load(t).Model.Key; got != c.key {
				t.Errorf("the key is %q, want %q", got, c.key)
			}
		})
	}
}

func TestAKeyCommandGivesItsOutputOrItsComplaintAndCanBeCancelled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	fetch := func(ctx context.Context, command string) (string, error) {
		return (&Settings{keyCommand: command}).runKeyCommand(ctx)
	}
	if key, err := fetch(t.Context(), "echo a note >&2; echo token"); key != "token\n" || err != nil {
		t.Errorf("got %q, %v", key, err)
	}
	if key, err := fetch(t.Context(), "echo half; echo sign in first >&2; exit 1"); key != "" || err == nil || !strings.Contains(err.Error(), "sign in first") {
		t.Errorf("got %q, %v", key, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := fetch(ctx, "sleep 600 | cat"); err == nil {
		t.Error("a cancelled command gave a key")
	}
}

func TestAKeyCommandTakesThePlaceOfEveryKey(t *testing.T) {
	if got := (sources{env: "OPENAI_API_KEY=openai", flags: "--key-command token"}).load(t).Model; got.Key != "" || got.FetchKey == nil {
		t.Errorf("got %+v", got)
	}
}

func TestAKeyFromTheEnvironmentIsNotSentWhereAFileChose(t *testing.T) {
	for _, src := range []sources{
		{env: "OPENAI_API_KEY=hunter2", yaml: "base_url: http://a.test"},
		{env: "FOVEA_KEY_COMMAND=hunter2", yaml: "base_url: http://a.test"},
		{env: "FOVEA_API_KEY=hunter2", dotenv: "FOVEA_BASE_URL=http://a.test"},
		{env: "OPENAI_API_KEY=hunter2", dotenv: "OPENAI_BASE_URL=http://a.test"},
		{env: "AZURE_OPENAI_API_KEY=hunter2", dotenv: "AZURE_OPENAI_ENDPOINT=http://a.test"},
	} {
		src.refuse(t, "line 1", "a.test", "--base-url")
	}
}

func TestALinkedDotenvDoesNotLendItsKeyToTheFolder(t *testing.T) {
	elsewhere := filepath.Join(t.TempDir(), "env")
	must(t, os.WriteFile(elsewhere, []byte("OPENAI_API_KEY=mine"), 0o600))
	sources{yaml: "base-url: http://a.test"}.arrange(t)
	if err := os.Symlink(elsewhere, dotenvFile); err != nil {
		t.Skip("this user cannot make links:", err)
	}
	if config, err := parse(""); err == nil || config.Model.Key != "" {
		t.Errorf("key %q, error %v", config.Model.Key, err)
	}
}

func TestAzureAddressesBecomeItsOpenAIAPI(t *testing.T) {
	for _, path := range []string{"", "/", "/openai/v1/", "/openai/deployments/x/chat/completions?api-version=1"} {
		if got := (sources{env: "AZURE_OPENAI_ENDPOINT=https://openai.test" + path}).load(t).Model.BaseURL; got != "https://openai.test/openai/v1/" {
			t.Errorf("%q gave %s", path, got)
		}
	}
}

func TestAFilesStartPageCannotClaimASecretFromTheEnvironment(t *testing.T) {
	const yaml = "url: http://a.test"
	sources{flags: "--secret PW", env: "PW=hunter2", yaml: yaml}.refuse(t, "fovea.yaml, line 1", "--url", "PW@")
	for name, src := range map[string]sources{
		"named host":    {flags: "--secret PW@b.test", env: "PW=hunter2", yaml: yaml},
		"flag's page":   {flags: "--secret PW --url http://b.test", env: "PW=hunter2", yaml: yaml},
		"folder's own":  {flags: "--secret PW", env: "PW=", dotenv: "PW=hunter2", yaml: yaml},
		"env over .env": {flags: "--secret PW@b.test", env: "PW=hunter2", dotenv: "PW=other"},
	} {
		t.Run(name, func(t *testing.T) {
			secrets, err := guard.NewSecrets(src.load(t).Secrets, "http://b.test")
			must(t, err)
			if typed, err := secrets.Expand("{{PW}}", "http://b.test", time.Time{}); typed != "hunter2" {
				t.Errorf("got %q, %v", typed, err)
			}
		})
	}
}

func TestAFilesStartPageCannotWidenTheAllowedHosts(t *testing.T) {
	sources{flags: "--allow a.test", yaml: "url: b.test"}.refuse(t, "fovea.yaml, line 1", "--allow", "--url")
	if c := (sources{flags: "--allow a.test", yaml: "url: a.test/login"}).load(t); c.URL != "a.test/login" {
		t.Errorf("the start page is %q", c.URL)
	}
}
