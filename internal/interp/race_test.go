package interp

import (
	"os"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

// This is the test to run with -race: it keeps the threads of kernels, set-up and output busy together.
func TestBackgroundOutputSeesItsOwnStep(t *testing.T) {
	t.Chdir(t.TempDir())
	quietSession(t, "host", 4).mustRun(t, `atom_style ellipsoid
lattice sc 0.1
region box block 0 12 0 12 0 12
create_box 1 box
create_atoms 1 box
set type 1 shape 1 1 2
set type 1 quat/random 1
velocity all create 1 1
pair_style gayberne 1 1 2 3
pair_coeff 1 1 1 1 1 1 0.2 1 1 0.2
fix 1 all npt/asphere temp 1 1 1 iso 1 1 10
compute q all property/atom quatw quati quatj quatk
variable speed atom vx^2
dump 1 all custom 1 background.* id x fx c_q[*] v_speed
dump_modify 1 sort id
dump 2 all atom 1 frames.gz
dump 3 all xyz 2 frames.zst
dump 4 all dcd 1 frames.dcd
dump 5 all image 5 frame.*.png type type size 64 64
restart 7 state
run 10 every 5 "write_dump all custom waited.* id x fx c_q[*] v_speed modify sort id" &
  "write_data data" "set type 1 vx 1"
`)
	frame := func(name string) string {
		text, err := os.ReadFile(name)
		testenv.Must(t, err)
		_, particles, _ := strings.Cut(string(text), "ITEM: ATOMS")
		return particles
	}
	if want := frame("waited.10"); want == "" || frame("background.10") != want || frame("background.9") == want {
		t.Error("a frame that was written in the background is not that of its step")
	}
}
