package sites

import (
	"context"
	"os/exec"
)

// django is the admin site of a small shop. Its scripts are Python, with every model imported.
type django struct{}

func (django) needs() []program {
	return []program{{"django-admin", "apt-get install python3-django"}, sqlite}
}

func (django) admin(ctx context.Context, at *site, args ...string) *exec.Cmd {
	return at.command(ctx, "django-admin", append(args, "--pythonpath", ".", "--settings", "shop.settings")...)
}

func (d django) install(ctx context.Context, at *site) (string, error) {
	return "seed.py", run(d.admin(ctx, at, "migrate", "--run-syncdb"))
}

func (d django) server(ctx context.Context, at *site) (*exec.Cmd, error) {
	return d.admin(ctx, at, "runserver", "--noreload", at.address), nil
}

func (d django) apply(ctx context.Context, at *site, script string) error {
	return run(d.admin(ctx, at, "shell", "--command", "from shop.scripting import *\n"+script))
}

func (django) facts(ctx context.Context, at *site) (facts, error) {
	return queriedFacts(ctx, at, "shop.sqlite3")
}
