package sites

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// dokuwikiCode is where Debian's package puts the program. Only its code is used.
const dokuwikiCode = "/usr/share/dokuwiki"

// dokuwiki is an office's wiki. Its scripts are PHP, with the functions of scripting.php.
type dokuwiki struct{}

func (dokuwiki) needs() []program {
	const install = "apt-get install --no-install-recommends php-cli dokuwiki"
	return []program{{"php", install}, {dokuwikiCode + "/bin/dwpage.php", install}}
}

func (dokuwiki) install(_ context.Context, at *site) (string, error) {
	for _, folder := range []string{"attic", "cache", "index", "locks", "log", "media_attic", "media_meta", "meta", "pages", "tmp"} {
		if err := os.Mkdir(filepath.Join(at.dir(), "data", folder), 0o750); err != nil {
			return "", err
		}
	}
	return "seed.php", nil
}

func (dokuwiki) server(ctx context.Context, at *site) (*exec.Cmd, error) {
	return at.command(ctx, "php", "-q", "-S", at.address, "-t", dokuwikiCode,
		"-d", "auto_prepend_file="+filepath.Join(at.dir(), "prepend.php"),
		"-d", "session.save_path="+filepath.Join(at.dir(), "data", "tmp")), nil
}

func (dokuwiki) script(ctx context.Context, at *site, script string) *exec.Cmd {
	return at.command(ctx, "php", "-r", "require 'scripting.php';"+strings.TrimPrefix(script, "<?php"), "--", dokuwikiCode)
}

func (d dokuwiki) apply(ctx context.Context, at *site, script string) error {
	return run(d.script(ctx, at, script))
}

func (d dokuwiki) facts(ctx context.Context, at *site) (facts, error) {
	return printedFacts(d.script(ctx, at, "require 'facts.php';"))
}
