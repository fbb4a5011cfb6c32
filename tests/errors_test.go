package tests

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

// refused expects one message, a failure, and no row that is not a number.
func (j job) refused(t *testing.T, pattern string) {
	t.Helper()
	r := j.start(t)
	if r.err == nil || strings.Count(r.output, "ERROR:") != 1 || !regexp.MustCompile(pattern).MatchString(r.output) ||
		regexp.MustCompile(`(?i)\bnan\b|panic`).MatchString(r.output) {
		t.Errorf("want one error like %q, got %v:\n%s", pattern, r.err, r.output)
	}
}

const rods = `atom_style ellipsoid
lattice sc 0.1
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
set type 1 shape 1 1 2
pair_style gayberne 1 1 2 4
`

func TestBadScripts(t *testing.T) {
	without := func(line string) string { return strings.Replace(melt, line, "#", 1) + "run 1" }
	for name, c := range map[string][2]string{
		"command":        {melt + "prd 10", `in:10: unsupported command "prd"`},
		"kspace":         {melt + "kspace_style msm 1e-4", `in:10: .*"msm": a LAMMPS style that lmp-go lacks`},
		"keyword":        {melt + "neigh_modify every 2 bogus 1", `in:10: neigh_modify: .*"bogus"`},
		"style":          {melt + "fix 2 all nvx", `in:10: fix: .*"nvx"`},
		"thermo keyword": {melt + "thermo_style custom step tmp", `in:10: .*"tmp"`},
		"dump attribute": {melt + "dump 1 all custom 1 f id tqx", `in:10: .*tqx needs atom_style ellipsoid`},
		"argument":       {"timestep", `in:1: timestep: an argument is missing`},
		"no box":         {"mass 1 1", `in:1: mass needs a box`},
		"coefficient":    {without("pair_coeff"), `in:10: run: pair_coeff 1 1 is not set`},
		"mass":           {without("mass"), `in:6: velocity: the mass of type 1 is not set`},
		"include":        {"\ninclude missing", `in:2: .*missing: no such file`},
		"dump folder":    {melt + "dump 1 all atom 1 no/such/folder\nrun 1", `in:11: .*no/such/folder`},
		"full disk":      {melt + "dump 1 all atom 1 /dev/full\nrun 5", `no space left`},
		"one rank alone": {melt + "log /dev/full\nrun 5", `no space left`},
		"format":         {melt + "thermo_modify format float %s", `in:10: .*"%s"`},
		"stale energy":   {melt + `print "$(pe)"`, `in:10: .*run 0`},
		"too many":       {melt + "replicate 9999 9999 9999", `in:10: .*too many`},
		"zero well":      {rods + "pair_coeff 1 1 1 1 1 0 1 0 0 0", `in:8: .*singular`},
		"no wells":       {rods + "pair_coeff 1 1 1 1 0 0 0 0 0 0\nrun 0", `in:9: .*well depths of type 1`},
		"two shapes": {rods + "pair_coeff 1 1 1 1 1 1 1 0 0 0\nset atom 9 shape 1 1 3\nrun 0",
			`in:10: .*type 1 has several`},
		"asphere on dots": {rods + `pair_style none
set atom 9 shape 0 0 0
fix 1 all nve/asphere
run 0`, `particle 9 is a point`},
	} {
		for _, ranks := range []int{0, 3} {
			t.Run(fmt.Sprint(name, "/", ranks), func(t *testing.T) {
				t.Parallel()
				script(c[0]).on(ranks).refused(t, c[1])
			})
		}
	}
}

func TestFaultsNameTheStepAndTheParticles(t *testing.T) {
	const pair = `region box block 0 16 0 16 0 16
create_box 1 box
mass 1 1
create_atoms 1 single 3 8 8
create_atoms 1 single 13 8 8
pair_style lj/cut 0.25
pair_coeff 1 1 1 1
fix 1 all nve
timestep 0.5
set atom 1 vx 1
set atom 2 vx -1
`
	for name, c := range map[string][2]string{
		"coincident": {melt + "create_atoms 1 single 0 0 0\nrun 9",
			`step 0: the force on particles 1, 257 is not finite`},
		"collision": {pair + "run 100", `step 10: the force on particles 1, 2 is not finite`},
		"singular matrix": {rods + "pair_coeff 1 1 1 1 1 1 1e-320 0 0 0\npair_style gayberne 1 1 0.5 4\nrun 0",
			`step 0: .*particles 1, 2, .*singular Gay-Berne matrix`},
		"fixed face": {"boundary f p p\n" + pair + "set atom 2 vx 1\nrun 100",
			`Lost atoms: original 2 current 1. At step 6, particle 2 left`},
		"too fast": {pair + "set atom 2 vx 99\nneigh_modify every 3 check no\nrun 100",
			`Lost atoms.* step 3, particle 2 left`},
		"huge timestep": {melt + "timestep 0.5\nrun 1000", `step \d+.* particles? \d+`},
	} {
		for _, backend := range backends(t) {
			for _, ranks := range []int{0, 3} {
				t.Run(fmt.Sprint(name, "/", backend, "/", ranks), func(t *testing.T) {
					t.Parallel()
					script(c[0]).on(ranks).with("--backend "+backend).refused(t, c[1])
				})
			}
		}
	}
}

func TestBadDataFiles(t *testing.T) {
	const good = `title
2 atoms
1 ellipsoids
1 atom types
0 9 xlo xhi
Atoms
1 1 1 1 1 0 0
2 1 0 1 4 0 0
Ellipsoids
1 1 1 2 1 0 0 0
`
	for _, c := range [][3]string{
		{"2 1 0 1 4", "1 1 0 1 4", `d:8: atom ID 1 appears twice`},
		{"2 1 0 1 4", "2 1 1 1 4", `d:8: atom 2 has its ellipsoid flag set`},
		{"2 1 0 1 4", "2 2 0 1 4", `d:8: type 2 is not within`},
		{"2 1 0 1 4", "2 1 0 1 4,5", `d:8: .*decimal point`},
		{"2 1 0 1 4", "2 1 0 4", `d:8: .*has 6 values`},
		{"2 atoms", "3 atoms", `d:9: the Atoms section ends after 2 lines`},
		{"2 atoms", "1 atoms", `d:8: the Atoms section has more`},
		{"2 1 0 0 0", "2 0 0 0 0", `d:10: the quaternion is zero`},
		{"Ellipsoids", "Triangles", `d:9: unsupported section "Triangles"`},
		{"0 9 xlo xhi", "3 triangles", `d:5: unsupported header line`},
	} {
		for _, ranks := range []int{0, 2} {
			j := script("atom_style ellipsoid\nread_data d").on(ranks)
			j.files["d"] = strings.Replace(good, c[0], c[1], 1)
			j.refused(t, "in:2: read_data: "+c[2])
		}
	}
}

func TestARequestedGPUIsNeverReplacedByTheHost(t *testing.T) {
	if testenv.OnGPU() {
		t.Setenv("CUDA_VISIBLE_DEVICES", "")
	}
	t.Setenv("OCL_ICD_VENDORS", t.TempDir())
	for _, j := range []job{
		script(melt).with("--backend auto -sf gpu"), script(melt).with("--backend auto -pk gpu 1"),
		script(melt).with("--backend cuda"),
		script(melt).with("--backend opencl"), script(melt + "pair_style lj/cut/gpu 2.5").with("--backend auto"),
	} {
		j.refused(t, "--backend host")
	}
	if r := script(melt).with("--backend auto").run(t); !strings.Contains(r.output, "Back end: host") {
		t.Errorf("auto does not say what it chose:\n%s", r.output)
	}
	script("package gpu 1\nsuffix gpu\n" + melt + "fix 1 all nve/gpu\nrun 1").run(t)
}

func TestAFailedWriteKeepsTheOldDataFile(t *testing.T) {
	j := script(melt + "write_data state")
	j.files["state"] = "old"
	j.files["in"] = strings.Replace(j.files["in"], "pair_coeff 1 1 1 1", "", 1)
	if r := j.start(t); r.err == nil || r.file("state") != "old" {
		t.Errorf("got %v, and the file holds %.20q", r.err, r.file("state"))
	} else if _, err := os.Stat(r.folder + "/state.partial"); err == nil {
		t.Error("a partial file is left")
	}
}
