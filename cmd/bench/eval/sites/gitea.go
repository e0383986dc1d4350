package sites

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// nobody is the user and group that run Gitea in place of root, which it refuses.
const nobody = "65534"

// gitea is a team's forge. Its scripts are calls to its API, one a line: METHOD PATH BODY. They are
// made by admin unless the path says ?sudo=USER. A body of @NAME is the upload of that name.
type gitea struct{}

func (gitea) needs() []program {
	return []program{{"gitea", "micromamba install -c conda-forge gitea"}, {"git", "apt-get install git"}, sqlite}
}

func (gitea) command(ctx context.Context, at *site, args ...string) *exec.Cmd {
	args = append([]string{"--work-path", at.dir(), "--config", filepath.Join(at.dir(), "app.ini")}, args...)
	if os.Geteuid() == 0 {
		return at.command(ctx, "setpriv", append([]string{"--reuid", nobody, "--regid", nobody, "--clear-groups", "gitea"}, args...)...)
	}
	return at.command(ctx, "gitea", args...)
}

func (g gitea) install(ctx context.Context, at *site) (string, error) {
	var steps []*exec.Cmd
	if os.Geteuid() == 0 {
		steps = append(steps, at.command(ctx, "chown", "-R", nobody+":"+nobody, at.root))
	}
	steps = append(steps, g.command(ctx, at, "migrate"),
		g.command(ctx, at, "admin", "user", "create", "--admin", "--username", "admin", "--email", "admin@example.com",
			"--password", at.password, "--must-change-password=false"))
	for _, step := range steps {
		if err := run(step); err != nil {
			return "", err
		}
	}
	return "seed.txt", nil
}

// server puts the port in the settings, where Gitea's Git hooks look for it too.
func (g gitea) server(ctx context.Context, at *site) (*exec.Cmd, error) {
	settings, err := data.ReadFile("data/gitea/app.ini")
	if err != nil {
		return nil, err
	}
	_, port, _ := strings.Cut(at.address, ":")
	settings = fmt.Appendf(settings, "HTTP_PORT = %s\nROOT_URL = %s\n", port, at.url())
	return g.command(ctx, at, "web"), os.WriteFile(filepath.Join(at.dir(), "app.ini"), settings, 0o600)
}

func (g gitea) apply(ctx context.Context, at *site, script string) error {
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if err := g.call(ctx, at, strings.ReplaceAll(line, "$SITE_PASSWORD", at.password)); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
	}
	// Gitea finishes a push in the background.
	return run(g.command(ctx, at, "manager", "flush-queues"))
}

func (gitea) call(ctx context.Context, at *site, line string) error {
	method, rest, _ := strings.Cut(line, " ")
	path, body, _ := strings.Cut(rest, " ")
	kind := "application/json"
	if name, isUpload := strings.CutPrefix(body, "@"); isUpload {
		content, err := data.ReadFile("data/uploads/" + name)
		if err != nil {
			return err
		}
		body, kind = string(content), "application/octet-stream"
	}
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, at.url()+"api/v1"+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", kind)
	request.SetBasicAuth("admin", at.password)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s: %s", response.Status, reply)
	}
	return err
}

// facts are those of the database, and the text of each file on each branch.
func (gitea) facts(ctx context.Context, at *site) (facts, error) {
	found, err := queriedFacts(ctx, at, "data/gitea.db")
	if err != nil {
		return nil, err
	}
	repositories, err := filepath.Glob(filepath.Join(at.dir(), "data", "gitea-repositories", "*", "*.git"))
	if err != nil {
		return nil, err
	}
	for _, repository := range repositories {
		if err := addFiles(ctx, at, found, repository); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func addFiles(ctx context.Context, at *site, found facts, repository string) error {
	git := func(args ...string) ([]byte, error) {
		return output(at.command(ctx, "git", append([]string{"--git-dir", repository}, args...)...))
	}
	branches, err := git("branch", "--format=%(refname:lstrip=2)")
	if err != nil {
		return err
	}
	for branch := range strings.FieldsSeq(string(branches)) {
		files, err := git("ls-tree", "-r", "-z", "--name-only", "heads/"+branch)
		if err != nil {
			return err
		}
		for file := range strings.FieldsFuncSeq(string(files), func(r rune) bool { return r == 0 }) {
			text, err := git("cat-file", "blob", "heads/"+branch+":"+file)
			if err != nil {
				return err
			}
			found.add(fmt.Sprintf("%s file %s on %s", strings.TrimSuffix(filepath.Base(repository), ".git"), file, branch), string(text))
		}
	}
	return nil
}
