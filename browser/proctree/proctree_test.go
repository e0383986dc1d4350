package proctree

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

const (
	roleVariable = "PROCTREE_ROLE"
	patience     = 30 * time.Second
)

// TestMain lets the test binary play three generations, which all hold the same standard output.
func TestMain(m *testing.M) {
	var err error
	switch os.Getenv(roleVariable) {
	case "":
		m.Run()
		return
	case "owner":
		var tree *Tree
		if tree, err = Start(playing("parent", os.Stdout), 0); err == nil {
			defer tree.Kill()
		}
	case "parent":
		err = playing("stubborn child", os.Stdout).Start()
	case "stubborn child":
		signal.Ignore(syscall.SIGTERM)
		fmt.Println("ready")
	}
	if err != nil {
		panic(err)
	}
	time.Sleep(2 * patience)
}

func playing(role string, stdout *os.File) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stdout = append(os.Environ(), roleVariable+"="+role), stdout
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantAllEnd starts a role, calls what start returns once the last generation is up, and waits
// until no process holds their output.
func wantAllEnd(t *testing.T, role string, start func(*exec.Cmd) (end func())) {
	output, input, err := os.Pipe()
	must(t, err)
	cmd := playing(role, input)
	end := start(cmd)
	must(t, input.Close())
	_, err = bufio.NewReader(output).ReadString('\n')
	end()
	must(t, err)
	closed := make(chan error, 1)
	go func() {
		_, _ = io.Copy(io.Discard, output)
		_ = cmd.Wait()
		closed <- output.Close()
	}()
	select {
	case err := <-closed:
		must(t, err)
	case <-time.After(patience):
		t.Fatal("a process is left")
	}
}

func TestKillEndsAChildThatOutlivesAnInterrupt(t *testing.T) {
	wantAllEnd(t, "parent", func(cmd *exec.Cmd) func() {
		tree, err := Start(cmd, time.Hour)
		must(t, err)
		return func() { tree.Interrupt(); tree.Kill() }
	})
}

func TestATreeEndsWithAnOwnerThatIsKilled(t *testing.T) {
	wantAllEnd(t, "owner", func(cmd *exec.Cmd) func() {
		must(t, cmd.Start())
		return func() { must(t, cmd.Process.Kill()) }
	})
}

func TestAShellLineKeepsItsOperatorsAndExitCode(t *testing.T) {
	cmd := Shell(`cd "." && exit 7`)
	tree, err := Start(cmd, 0)
	must(t, err)
	defer tree.Kill()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 7 {
		t.Errorf("it ended with %v", err)
	}
}
