package tests

import (
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// watched shows all that a script can see of its rebuilds. The steps cross one at which the particles are sorted.
const watched = `reset_timestep 3960
thermo_style custom step pe press lx nbuild ndanger
thermo_modify format float %.12g
thermo 15
dump 1 all custom 7 out.frames id x y ix iy
dump_modify 1 sort id format float %.12g
run 70
run 20 pre no
`

// The host builds its lists in the usual way, and its rebuilds are on LAMMPS's steps.
func TestListsThatADeviceRebuildsByItself(t *testing.T) {
	t.Parallel()
	const (
		rods = `atom_style ellipsoid
lattice sc 0.12
region box block 0 6 0 6 0 6
create_box 2 box
create_atoms 1 box
set group all type/fraction 2 0.3 5
set group all shape 1 1 1.8
set group all mass 1
set group all quat/random 3
velocity all create 6 1 loop geom
pair_style gayberne 1 1 2 3.5
pair_coeff * * 1 1 1 1 0.3 1 1 0.3
pair_coeff 2 2 1 1 1 1 0.3 1 1 0.3 2.5
fix 1 all nve/asphere
`
		squeezed = "unfix 1\nfix 1 all npt temp 1.5 1.5 0.5 iso 60 60 0.7\n"
	)
	long := strings.NewReplacer("0 4 0 4 0 4", "0 70 0 3 0 3", "2.5", "1.2", "fcc 0.8", "sc 0.8").Replace(melt)
	flat := strings.NewReplacer("fcc", "hex", "0 4 0 4 0 4", "0 12 0 7 -0.1 0.1").Replace(melt)
	for name, text := range map[string]string{
		"ellipsoids of two types":        rods,
		"a rebuild on most steps":        melt + "neighbor 0.035 bin\n",
		"two dimensions":                 "dimension 2\n" + flat,
		"rows that outgrow their room":   rods + "fix 2 all indent 5 sphere 3 3 3 2.5\n",
		"a box that gets too small":      melt + "neighbor 0.6 bin\n" + squeezed,
		"a box whose positions repeat":   long,
		"the host looks at every step":   rods + "variable kick equal random(0,1,5)\nfix 2 all addforce v_kick 0 0\n",
		"a schedule that counts the age": melt + "neigh_modify every 3 delay 6\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := script(text + watched).with("--precision double")
			want := j.run(t).tables()
			if rows := want["thermo"]; rows[len(rows)-1][4] < 3 {
				t.Fatalf("too few builds: %v", rows)
			}
			for _, backend := range backends(t)[1:] {
				compare(t, j.with("--backend "+backend).run(t).tables(), want, 1e-7)
			}
		})
	}
}

func TestRebuildsOfASmallSystemDoNotWait(t *testing.T) {
	t.Parallel()
	for _, backend := range backends(t)[1:] {
		j := script(melt + "run 200\nrun 10\nrun 200").with("--timing-json timing.json --backend " + backend)
		runs := j.run(t).timing()
		short, long := runs[1], runs[2]
		if long.Builds < 15 || long.Ranks[0].DeviceWaits != short.Ranks[0].DeviceWaits {
			t.Errorf("%s: %d builds and %d waits, and %d waits in a short run", backend, long.Builds,
				long.Ranks[0].DeviceWaits, short.Ranks[0].DeviceWaits)
		}
	}
}

// Most rebuilds on a device keep the particles' order, which a resumed job could not know.
func TestAResumedJobHasTheBitsOfOneThatSortsRarely(t *testing.T) {
	t.Parallel()
	const end = `variable steps index 2000000000
variable free equal !is_file(hold)
fix end all halt 300 v_free > 0 error continue
thermo 300
run ${steps}
print "ends at $(step)"
write_dump all custom state` + exactState
	for _, backend := range backends(t)[1:] {
		for _, schedule := range []string{"1 check yes", "2 check yes", "7 check no", "20 check no"} {
			j := script(melt + "neigh_modify every " + schedule + "\n" + end).with("--backend " + backend)
			j.files["hold"] = ""
			stopped, _ := j.piped(t).until(" 300 ").interrupt(0, syscall.SIGTERM)
			resumed := j.resumed(stopped).run(t)
			steps := regexp.MustCompile(`ends at (\d+)`).FindStringSubmatch(resumed.output)[1]
			if resumed.file("state") != j.with("-var steps "+steps).run(t).file("state") {
				t.Errorf("%s, every %s: the bits differ after %s steps", backend, schedule, steps)
			}
		}
	}
}
