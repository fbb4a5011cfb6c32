package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func TestInstalledAndUnpackedProgramsRun(t *testing.T) {
	folder := t.TempDir()
	built, err := filepath.Glob(os.Getenv("LMP_GO_BIN") + "*")
	testenv.Must(t, err)
	// With -o build, make takes the program under test as it is.
	steps := exec.Command("sh",
		append([]string{"-ec", `make -C .. -o build install dist BUILT="$*" DESTDIR="$0/stage" PREFIX=/opt/md DIST="$0"
		mkdir "$0/unpacked" && tar -C "$0/unpacked" --strip-components=1 -xf "$0"/lmp-go-*.tar.gz`,
			folder}, built...)...)
	if out, err := steps.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for program, shared := range map[string]string{"stage/opt/md/bin/lmp-go": "stage/opt/md/share/lmp-go",
		"unpacked/bin/lmp-go": "unpacked"} {
		contains(t, read(t, filepath.Join(folder, shared, "docs/running.md")), "# Running")
		j := job{program: filepath.Join(folder, program),
			flags: "-var n 6 -var steps 20 -in " + filepath.Join(folder, shared, "inputs/in.gayberne")}
		contains(t, j.on(2).run(t).output, "on 2 procs for 20 steps with 216 atoms")
	}
}
