package chrome

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// confinement is that of a snap or flatpak, which has a temporary folder of its own and sees only some
// of the user's files. The zero value is none.
type confinement struct {
	home string
	// temp and data are folders in home that both we and the program can reach.
	temp, data string
	// seesHome is set if it can write to home, and seesHidden if also to the hidden folders at its top.
	seesHome, seesHidden bool
}

func confinementOf(program, home string) confinement {
	folder, name := filepath.Split(program)
	snap := func(name string) confinement {
		common := filepath.Join(home, "snap", name, "common")
		return confinement{home: home, temp: common, data: common, seesHome: true}
	}
	switch {
	case home == "":
	case strings.HasSuffix(folder, "/flatpak/exports/bin/"):
		own, seesHome := filepath.Join(home, ".var/app", name), name == "org.chromium.Chromium"
		return confinement{home, filepath.Join(own, "cache"), filepath.Join(own, "data"), seesHome, seesHome}
	case strings.HasSuffix(folder, "/snap/bin/"):
		return snap(name)
	case wrapsSnap(program):
		return snap("chromium")
	}
	return confinement{}
}

// wrapsSnap recognises Ubuntu's chromium-browser, a script that runs the snap.
func wrapsSnap(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 4<<10))
	return err == nil && strings.Contains(string(start), "/snap/bin/chromium")
}

// profileDir returns where the profile with this absolute path is really kept. Where it cannot write, a snap
// aborts, and a flatpak writes to memory and so forgets every login.
func (c confinement) profileDir(dir string) string {
	below := func(folder string) (string, bool) { return strings.CutPrefix(dir, filepath.Clean(folder)+"/") }
	inHome, isInHome := below(c.home)
	_, isOwn := below(c.data)
	if c.home == "" || isOwn || (isInHome && c.seesHome && (c.seesHidden || !strings.HasPrefix(inHome, "."))) {
		return dir
	}
	sum := sha256.Sum256([]byte(dir)) // Two folders may have one name.
	return filepath.Join(c.data, "fovea-profiles", fmt.Sprintf("%s-%x", filepath.Base(dir), sum[:4]))
}
