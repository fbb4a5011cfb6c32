package tests

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// everyKindOfStep has rebuilds, prunings, migration, sums, a hook that is seldom due, and one that calls MPI.
const everyKindOfStep = `atom_style ellipsoid
lattice sc 0.3
region box block 0 9 0 5 0 5
create_box 1 box
create_atoms 1 box
set group all mass 1 shape 1 1 1.4 quat/random 3
velocity all create 3 1 loop geom
pair_style gayberne 1 1 1 2.5
pair_coeff 1 1 1 1 1 1 0.5 1 1 0.5
neighbor 0.4 bin
timestep 0.004
thermo 25
fix 1 all nve/asphere
run 40
unfix 1
fix 1 all npt/asphere temp 3 3 0.5 iso 2 2 2
fix 2 all momentum 7 linear 1 1 1
run 40
unfix 1
unfix 2
fix 1 all nvt/asphere temp 3 3 0.5
neigh_modify every 6 delay 0 check no
run 30
fix 2 all restrain bond 1 2 1 1 1.5
run 10
`

const allBits = "write_dump all custom bits id x y z vx vy vz fx fy fz modify sort id format float %.17g\n"

// peerBackends can map each other's memory.
func peerBackends(t *testing.T) (names []string) {
	for _, name := range backends(t) {
		if name == "host" || name == "cuda" {
			names = append(names, name)
		}
	}
	return names
}

func TestEveryTransportGivesTheSameBits(t *testing.T) {
	for _, backend := range peerBackends(t) {
		j := script(everyKindOfStep + allBits).with("--threads 1 --backend " + backend)
		want := j.with("--halo host").on(3).run(t)
		contains(t, want.output, "Halos: the host for 3 of 3 pairs of ranks\n")
		third := " : -np 1 " + os.Getenv("LMP_GO_BIN") + " " + j.flags + " --halo host"
		jobs := map[string]job{
			"peer memory for 3 of 3":                                     j.with("--halo peer").on(3),
			"peer memory for 1 of 3 pairs of ranks; the host for 2 of 3": j.with("--halo peer" + third).on(2),
		}
		if backend == "host" {
			jobs["MPI from device memory for 3 of 3"] = j.with("--halo mpi").on(3)
		}
		for line, other := range jobs {
			got := other.run(t)
			contains(t, got.output, "Halos: "+line)
			if got.file("bits") != want.file("bits") {
				t.Errorf("on %s, %q gives other bits than the host", backend, line)
			}
		}
	}
}

func TestOneRankCanStandForItsNeighbors(t *testing.T) {
	for _, backend := range peerBackends(t) {
		j := script(everyKindOfStep + allBits).with("--threads 1 --precision double --backend " + backend)
		byPeer := j.with("--halo-loopback --halo peer --timing-json timing.json").run(t)
		compare(t, byPeer.tables(), j.run(t).tables(), 1e-7)
		if byPeer.file("bits") != j.with("--halo-loopback --halo host").run(t).file("bits") {
			t.Errorf("on %s the transports give other bits", backend)
		}
		if own := byPeer.timing()[0].Ranks[0]; own.HaloBytes < int64(40*32*own.Ghosts) || own.Ghosts == 0 {
			t.Errorf("%d ghosts took %d bytes in 40 steps", own.Ghosts, own.HaloBytes)
		}
	}
}

func TestStepsThroughPeerMemoryNeitherWaitNorCopy(t *testing.T) {
	const extra = 100 // steps, in which nothing moves far enough for a rebuild
	text := melt + "timestep 1e-5\n"
	styles := []string{"nve", "nvt temp 1 1 1", "npt temp 1 1 1 iso 1 1 9"}
	for _, style := range styles {
		text += fmt.Sprintf("unfix 1\nfix 1 all %s\nrun 10\nrun 10\nrun %d\n", style, 10+extra)
	}
	for _, backend := range peerBackends(t) {
		r := script(text).on(2).with("--threads 1 --halo peer --timing-json timing.json --backend " + backend).run(t)
		if backend != "host" && !strings.Contains(r.output, "queued ahead") {
			continue // the ranks take turns on one GPU
		}
		for k, style := range styles {
			for rank, long := range r.timing()[3*k+2].Ranks {
				short := r.timing()[3*k+1].Ranks[rank]
				waits, bytes := long.DeviceWaits-short.DeviceWaits, long.BusBytes-short.BusBytes
				// A batch of at least three steps fetches a report of 32 bytes.
				if waits != 0 || bytes > 32*extra/3 || long.HaloMessages < extra {
					t.Errorf("%s on %s: %d more steps took %d more waits and %d more bytes, with %d messages",
						style, backend, extra, waits, bytes, long.HaloMessages)
				}
			}
		}
	}
}

func TestAFaultOnOneRankStopsRanksThatRunAhead(t *testing.T) {
	const approach = `region box block 0 20 0 9 0 9
create_box 1 box
create_atoms 1 single 2 2 2
create_atoms 1 single 3 2 2
mass 1 1
set atom 1 vx 1
pair_style lj/cut 2.5
pair_coeff 1 1 1e-30 1
timestep 0.125
neighbor 4 bin
fix 1 all nve
run 50
`
	for _, backend := range peerBackends(t) {
		j := script(approach).on(2).with("--halo peer --backend " + backend)
		j.refused(t, "step 8: the force on particles 1, 2 is not finite")
	}
}

// Only on the host, since a client that is killed can spoil an MPS server for other tests.
func TestKillingARankEndsItsPeers(t *testing.T) {
	l := script(melt + "thermo 50\nrun 100000000\n").on(2).with("--threads 1 --halo peer").piped(t).until(" 100 ")
	began := time.Now()
	if _, status := l.signal(1, syscall.SIGKILL); status == 0 || time.Since(began) > 20*time.Second {
		t.Errorf("the job ended after %v with status %d", time.Since(began), status)
	}
}

func TestASignalEndsRanksThatRunAheadInOrder(t *testing.T) {
	l := script(melt + "run 1\n" + forever).on(2).with("--threads 1 --halo peer").piped(t)
	l.until("Loop time").until("Press").interrupt(1, syscall.SIGTERM)
}

func TestWrongHaloChoicesAreRefused(t *testing.T) {
	j := script(melt + "run 1\n")
	j.with("--halo pigeon").refused(t, "unknown --halo.*auto, host, mpi, peer")
	j.with("--halo-loopback").on(2).refused(t, "--halo-loopback is for one rank")
	t.Setenv("LMP_GO_HALO_SECONDS", "soon")
	j.refused(t, "LMP_GO_HALO_SECONDS must be a number")
}
