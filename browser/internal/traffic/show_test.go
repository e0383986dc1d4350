package traffic

import "testing"

func TestWhichDownloadANameOpens(t *testing.T) {
	paths := []string{"export-2027-01-04_1130.csv", "invoice-100234.pdf", "log-20270103.txt", "log-20270104.txt"}
	for name, want := range map[string]string{
		"export-2026-12-24_0900.csv": paths[0], "invoice-100234.pdf": paths[1], "log-20270104.txt": paths[3],
		"invoice-100235.pdf": "", "log-20270105.txt": "", "export-.csv": "",
	} {
		if got, err := findDownload(paths, name); got != want || (err == nil) != (want != "") {
			t.Errorf("%s opens %q, %v", name, got, err)
		}
	}
}
