package browser

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func uploadAt(x, y float64, file string) action.Upload {
	return action.Upload{Point: at(x, y), File: file}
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
	v.do(click(100, 70))
	v.wantNotice(`asks for a file, and no picker opens. These can be given with ` + "`upload`" + `: "a.txt", "b.txt"`)
	v.do(uploadAt(100, 20, "a.txt"), uploadAt(100, 70, "b.txt"), uploadAt(100, 120, "a.txt"), uploadAt(100, 170, "b.txt"))
	v.wantRecorded("label a.txt:5:text/plain", "hidden b.txt:4:text/plain", "detached a.txt:5:text/plain", "zone b.txt:4:text/plain")
	v.wantNotice(`took "b.txt" out of its file field`)
}

func TestAnUploadReachesALabelAButtonAndADropZoneInAFrame(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe style="--x:0;--y:0; width:400px; height:300px; border:0" src="OTHER/inner"></iframe>`)
	site.Page("/inner", uploadPage)
	checkUploads(openWith(t, pooled(Options{Files: twoFiles(t)}), site))
}

func TestAnUploadWithNoFileOrNoTakerIsRefused(t *testing.T) {
	t.Parallel()
	v := open(t, uploadPage)
	v.do(click(100, 70))
	v.wantNotice("--file")
	files := twoFiles(t)
	v = openWith(t, pooled(Options{Files: files}), v.site)
	v.wantRefusal(`"a.txt", "b.txt"`, uploadAt(100, 20, "./b.txt"))
	v.wantRefusal("no file field", uploadAt(100, 210, "a.txt"))
	v.wantRefusal("disabled", uploadAt(50, 260, "a.txt"))
	must(t, os.Remove(files[0]))
	v.wantRefusal("can no longer be read", uploadAt(100, 20, "a.txt"))
	v.wantRecorded()
}

func TestAConfinedChromeThatCannotReadAFileIsNamedAsTheCause(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc, for a path that only this process can follow")
	}
	t.Chdir(filepath.Dir(twoFiles(t)[0]))
	v := openWith(t, Options{Headless: true, Files: []string{"/proc/self/cwd/a.txt", "./b.txt"}}, serve(t, uploadPage))
	v.browser.window.Chrome.Confined = true
	v.wantRefusal("snap or flatpak", uploadAt(100, 20, "a.txt"))
	v.do(uploadAt(100, 20, "b.txt")) // A relative path is ours, not Chrome's.
	v.wantRecorded("label b.txt:4:text/plain")
}

func TestFilesThatCannotBeUploadedAreNamedAtTheStart(t *testing.T) {
	t.Chdir(t.TempDir())
	twin := filepath.Join("more", "a.txt")
	must(t, os.Mkdir("more", 0o700))
	must(t, os.WriteFile("a.txt", nil, 0o600))
	must(t, os.WriteFile(twin, nil, 0o600))
	must(t, Options{Files: []string{"a.txt"}}.Check())
	for path, want := range map[string]string{"gone.txt": "--file gone.txt: ", os.DevNull: "not a regular file", twin: "same name as --file a.txt"} {
		if err := (Options{Files: []string{"a.txt", path}}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check with %s = %v, want an error with %q", path, err, want)
		}
	}
}

func TestAnUploadThroughAButtonIsNotAlsoReportedAsARequestForAFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "note.txt")
	must(t, os.WriteFile(file, []byte("a note"), 0o600))
	v := openWith(t, pooled(Options{Files: []string{file}}), serve(t, `<input id=pick type=file hidden onchange="record(files[0].name)"><button style="--x:0;--y:0" onclick="pick.click()">Attach</button>`))
	v.do(action.Upload{Point: at(100, 20), File: "note.txt"})
	if v.wantRecorded("note.txt"); len(v.screen.Events) != 1 {
		t.Fatalf("events = %q", v.screen.Events)
	}
}

// twoFiles returns the paths of a.txt and b.txt.
func twoFiles(t *testing.T) []string {
	dir := t.TempDir()
	paths := []string{filepath.Join(dir, "a.txt"), filepath.Join(dir, "b.txt")}
	must(t, errors.Join(os.WriteFile(paths[0], []byte("alpha"), 0o600), os.WriteFile(paths[1], []byte("beta"), 0o600)))
	return paths
}

// openWithScan shows a site in a browser that may upload scan.txt from a folder.
func openWithScan(t *testing.T, site *sitetest.Site) *visit {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "scan.txt"), []byte("scan"), 0o600))
	return openWith(t, pooled(Options{Files: []string{folder}}), site)
}

func TestEachOfTwoFilesForOneFieldArrivesOnce(t *testing.T) {
	t.Parallel()
	b := openWith(t, pooled(Options{Files: twoFiles(t)}), serve(t, "")).browser
	for name, c := range map[string]struct {
		onChange, atSubmit string
		want               []string
	}{
		"a plain form":          {``, `[...f.files]`, []string{"a.txt,b.txt"}},
		"sent at each":          {`for (const file of f.files) { record(file.name); out.textContent = file.name }`, `[]`, []string{"a.txt", "b.txt", ""}},
		"gathered in a list":    {`kept.push(...f.files); out.textContent = kept.map((k) => k.name)`, `kept`, []string{"a.txt,b.txt"}},
		"the last choice":       {`kept = [...f.files]; out.textContent = kept.map((k) => k.name)`, `kept`, []string{"a.txt,b.txt"}},
		"gathered out of sight": {`kept.push(...f.files)`, `kept`, []string{"a.txt,b.txt"}},
		"gathered as records":   {`kept = [...kept, ...[...f.files].map((file) => ({name: file.name}))]`, `kept`, []string{"a.txt,b.txt"}},
		"gathered in a body":    {`for (const file of f.files) (window.parts ??= new FormData()).append('f', file)`, `parts.getAll('f')`, []string{"a.txt,b.txt"}},
		"gathered as contents":  {`for (const file of f.files) file.arrayBuffer().then((bytes) => kept.push(bytes))`, `kept.map((k) => ({name: k.byteLength}))`, []string{"5,4"}},
		"the last two choices":  {`window.state = {was: kept, is: kept = [...f.files]}`, `kept`, []string{"a.txt,b.txt"}},
		"kept out of sight":     {`kept = [...f.files]`, `kept`, []string{"a.txt,b.txt"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := start(t, b, serve(t, `<input id=f type=file multiple style="--x:0;--y:0" onchange="`+c.onChange+`"><p id=out style="--x:0;--y:50"></p>
				<script>var kept = []</script>`+reporter(c.atSubmit+`.map((k) => k.name)`)))
			v.do(uploadAt(50, 10, "a.txt"))
			v.do(uploadAt(50, 10, "b.txt"), report)
			v.wantRecorded(c.want...)
		})
	}
}

func TestFoldersAndThePickersOfTheFileSystemWork(t *testing.T) {
	t.Parallel()
	album := filepath.Join(t.TempDir(), "album")
	must(t, errors.Join(os.MkdirAll(filepath.Join(album, "2024"), 0o700), os.WriteFile(filepath.Join(album, "2024", "a.txt"), []byte("alpha"), 0o600)))
	v := openWith(t, pooled(Options{Files: []string{album}, DownloadDir: t.TempDir()}), serve(t, buttonsFor(`edit()`, `list()`, `exportAll()`)+`
		<input type=file webkitdirectory style="--x:0;--y:150" onchange="record([...files].map((f) => f.webkitRelativePath))"><script>
		async function edit() {
			const [handle] = await showOpenFilePicker();
			const file = await handle.createWritable({keepExistingData: true});
			await file.write({type: 'write', position: 1, data: 'LP'}); await file.truncate(4); await file.close();
		}
		async function list() {
			const folder = await showDirectoryPicker();
			for await (const [name, inner] of folder) for await (const handle of inner.values()) record([folder.name, name, handle instanceof FileSystemFileHandle, (await handle.getFile()).size]);
		}
		async function exportAll() {
			const handle = await showSaveFilePicker({suggestedName: 'all', types: [{accept: {'text/csv': ['.csv']}}]});
			await new Blob(['a;b']).stream().pipeTo(await handle.createWritable());
		}</script>`))
	v.wantRefusal("asks for a folder", uploadAt(50, 160, "2024/a.txt"))
	v.wantRefusal("is a folder", uploadAt(100, 20, "album"))
	v.wantRefusal("not a file in", uploadAt(50, 160, ".."))
	v.do(uploadAt(50, 160, "album"), uploadAt(100, 70, "album"), uploadAt(100, 20, "2024/a.txt"), nthButton(2))
	v.wantRecorded("album/2024/a.txt", "album,2024,true,5")
	if got := v.wantDownloads("a.txt", "all.csv"); got[0] != "aLPh" || got[1] != "a;b" {
		t.Fatalf("the page wrote %q", got)
	}
	if os.Symlink(twoFiles(t)[0], filepath.Join(album, "out.txt")) == nil {
		v.wantRefusal("is a link", uploadAt(50, 160, "album"))
	}
}
