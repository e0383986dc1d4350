package browser

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func uploadAt(x, y float64, file string) action.Upload {
	return action.Upload{Point: at(x, y), File: file}
}

// lendFiles gives the visit's browser a.txt and b.txt, by relative paths, for the length of the test.
func lendFiles(v *visit) {
	v.Chdir(v.TempDir())
	must(v.T, os.WriteFile("a.txt", []byte("alpha"), 0o600))
	must(v.T, os.WriteFile("b.txt", []byte("beta"), 0o600))
	v.browser.options.Files = []string{"a.txt", "./b.txt"}
	v.Cleanup(func() { v.browser.options.Files = nil })
}

const uploadPage = `<script>
	const got = (how, files) => record(how + ' ' + [...files].map((f) => f.name + ':' + f.size + ':' + f.type));
	function pick() {
		const input = Object.assign(document.createElement('input'), {type: 'file', onchange: () => got('detached', input.files)});
		setTimeout(() => input.click(), 50);
	}</script>
	<label style="--x:0;--y:0">Attach<input type=file hidden onchange="got('label', files)"></label>
	<button style="--x:0;--y:50" onclick="behind.click()">Choose</button><input id=behind type=file hidden onchange="got('hidden', files); value = ''">
	<button style="--x:0;--y:100" onclick="pick()">Pick</button>
	<div style="--x:0;--y:150" ondragover="return false" ondrop="got('zone', event.dataTransfer.files); return false">Drop here</div>
	<p style="--x:0;--y:200">Plain text</p><input type=file disabled style="--x:0;--y:250">`

func checkUploads(v *visit) {
	lendFiles(v)
	v.do(click(100, 70))
	v.wantNotice(`asks for a file, and no picker opens. These can be given with ` + "`upload`" + `: "a.txt", "b.txt"`)
	v.do(uploadAt(100, 20, "a.txt"), uploadAt(100, 70, "b.txt"), uploadAt(100, 120, "a.txt"), uploadAt(100, 170, "b.txt"))
	v.wantRecorded("label a.txt:5:text/plain", "hidden b.txt:4:text/plain", "detached a.txt:5:text/plain", "zone b.txt:4:text/plain")
	v.wantNotice(`took "b.txt" out of its file field`)
}

func TestAnUploadReachesALabelAButtonAndADropZoneInAFrame(t *testing.T) {
	site := serve(t, `<iframe style="--x:0;--y:0; width:400px; height:300px; border:0" src="OTHER/inner"></iframe>`)
	site.Page("/inner", uploadPage)
	checkUploads(openSite(t, site))
}

func TestAnUploadWithNoFileOrNoTakerIsRefused(t *testing.T) {
	v := open(t, uploadPage)
	v.do(click(100, 70))
	v.wantNotice("--file")
	lendFiles(v)
	v.wantRefusal(`"a.txt", "b.txt"`, uploadAt(100, 20, "./b.txt"))
	v.wantRefusal("no file field", uploadAt(100, 210, "a.txt"))
	v.wantRefusal("disabled", uploadAt(50, 260, "a.txt"))
	must(t, os.Remove("a.txt"))
	v.wantRefusal("can no longer be read", uploadAt(100, 20, "a.txt"))
	v.wantRecorded()
}

func TestTheServerReceivesEveryFileOfAMultipleInput(t *testing.T) {
	for name, attached := range map[string]bool{"by path": false, "by content, for an attached Chrome": true} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, `<form method=post action=/save enctype=multipart/form-data>
				<input type=file name=f multiple style="--x:0;--y:0"><input type=submit style="--x:0;--y:50"></form>`)
			site.Mux.HandleFunc("/save", func(_ http.ResponseWriter, r *http.Request) {
				parts, _ := r.MultipartReader()
				for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
					content, _ := io.ReadAll(part)
					site.Record(part.FileName() + " " + string(content))
				}
			})
			v := openSite(t, site)
			lendFiles(v)
			v.browser.chrome.Attached = attached
			defer func() { v.browser.chrome.Attached = false }()
			v.wantRefusal("submits", uploadAt(50, 70, "a.txt"))
			v.do(uploadAt(50, 10, "a.txt"), uploadAt(50, 10, "b.txt"), uploadAt(50, 10, "b.txt"))
			if attached {
				must(t, os.Remove("a.txt"))
			}
			v.do(click(50, 70))
			v.wantRecorded("a.txt alpha", "b.txt beta")
		})
	}
}

func TestAConfinedChromeThatCannotReadAFileIsNamedAsTheCause(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc, for a path that only this process can follow")
	}
	v := open(t, uploadPage)
	lendFiles(v)
	v.browser.options.Files, v.browser.chrome.Confined = []string{"/proc/self/cwd/a.txt"}, true
	defer func() { v.browser.chrome.Confined = false }()
	v.wantRefusal("snap or flatpak", uploadAt(100, 20, "a.txt"))
	v.wantRecorded()
}

func TestFilesThatCannotBeUploadedAreNamedAtTheStart(t *testing.T) {
	t.Chdir(t.TempDir())
	twin := filepath.Join("more", "a.txt")
	must(t, os.Mkdir("more", 0o700))
	must(t, os.WriteFile("a.txt", nil, 0o600))
	must(t, os.WriteFile(twin, nil, 0o600))
	must(t, checkFiles([]string{"a.txt"}))
	for path, want := range map[string]string{"gone.txt": "--file gone.txt: ", os.DevNull: "not a regular file", twin: "same name as --file a.txt"} {
		if err := checkFiles([]string{"a.txt", path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("checkFiles with %s = %v, want an error with %q", path, err, want)
		}
	}
}

func TestAnUploadThroughAButtonIsNotAlsoReportedAsARequestForAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "note.txt")
	must(t, os.WriteFile(file, []byte("a note"), 0o600))
	v := open(t, `<input id=pick type=file hidden onchange="record(files[0].name)"><button style="--x:0;--y:0" onclick="pick.click()">Attach</button>`)
	v.browser.options.Files = []string{file}
	defer func() { v.browser.options.Files = nil }()
	v.do(action.Upload{Point: at(100, 20), File: "note.txt"})
	if v.wantRecorded("note.txt"); len(v.screen.Events) != 1 {
		t.Fatalf("notices = %q", v.screen.Events)
	}
}
