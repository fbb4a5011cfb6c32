package main

import (
	"fmt"
	"runtime"
	"strings"
)

// A trial is one way to run one input.
type trial struct {
	Group   string `json:"group"`
	Input   string `json:"input"`
	Size    int    `json:"n"`
	Steps   int    `json:"steps"`
	Ranks   int    `json:"ranks"`
	Flags   string `json:"flags"`
	Extra   string `json:"extra,omitempty"` // commands put before the first run
	Later   string `json:"later,omitempty"` // commands put before the timed run
	Note    string `json:"note,omitempty"`
	Env     string `json:"env,omitempty"`
	Compare bool   `json:"-"` // with the last trial that is not compared
	Peer    bool   `json:"-"` // also run LAMMPS

	Each     int    `json:"-"` // if it is set, the steps are a loop of runs no longer than this
	Keywords string `json:"-"` // of those runs
	Steered  bool   `json:"-"` // a bath takes the energy elsewhere

	Partitions int `json:"partitions,omitempty"`
	Swaps      int `json:"-"` // the steps between them
}

// energies are LAMMPS's, per particle: E_pair at step 0, and TotEng at step 100. The second differs a
// little with the size of the LJ crystal, whose velocities are random, and with the polymer's noise.
func energies(input string) (start, later, tolerance float64) {
	e := map[string][3]float64{
		"gb": {-0.19785693, 3.3365157, 1e-4}, "rods": {-1.7239216, 1.3736782, 1e-4},
		"solvent": {-3.5714961, -1.2738293, 1e-4}, "lj": {-6.7733681, -4.6223613, 5e-3},
		"droplet": {-6.4866915, -4.3344243, 1e-4}, "polymer": {0.45773106, 22.47244, 0.05},
		"water": {-0.67857992, -0.67996756, 1e-4}, "pppm": {-3.200927, -2.577131, 5e-3},
	}[input]
	return e[0], e[1], e[2]
}

func (t trial) with(flags string) trial {
	t.Flags, t.Compare, t.Peer = strings.TrimSpace(t.Flags+" "+flags), true, false
	return t
}

func (t trial) on(ranks int) trial {
	t.Ranks = ranks
	return t
}

func (t trial) adding(note, commands string) trial {
	t = t.with("")
	t.Note, t.Extra = note, commands
	return t
}

func (t trial) becoming(note, commands string) trial {
	t = t.with("")
	t.Note, t.Later = note, commands
	return t
}

func gpu(group, input string, size int) trial {
	t := trial{Group: group, Input: input, Size: size, Steps: 1000, Ranks: 1, Flags: "-sf gpu", Peer: group == "gpu"}
	if size <= map[string]int{"gb": 2, "lj": 20, "rods": 3, "solvent": 3}[input] {
		t.Steps = 20_000 // a shorter run would mostly time the making of graphs
	}
	return t
}

func host(group, input string, size, steps int) trial {
	const flags = "--backend host --threads 1"
	return trial{Group: group, Input: input, Size: size, Steps: steps, Ranks: 1, Flags: flags, Peer: group == "cpu"}
}

func gpuTrials() []trial {
	trials := []trial{
		gpu("gpu", "gb", 1), gpu("gpu", "gb", 2), gpu("gpu", "gb", 4), gpu("gpu", "gb", 6),
		gpu("gpu", "lj", 10), gpu("gpu", "lj", 20), gpu("gpu", "lj", 64), gpu("gpu", "lj", 160),
		gpu("gpu", "rods", 1), gpu("gpu", "rods", 3), gpu("gpu", "rods", 7),
		gpu("gpu", "solvent", 3), gpu("gpu", "solvent", 7),
	}
	for _, t := range []trial{gpu("precision", "gb", 4), gpu("precision", "lj", 64)} {
		trials = append(trials, t, t.with("--precision double"), t.with("--precision single"))
	}
	for _, t := range []trial{gpu("opencl", "gb", 2), gpu("opencl", "gb", 4),
		gpu("opencl", "lj", 20), gpu("opencl", "lj", 64)} {
		trials = append(trials, t, t.with("--backend opencl"))
	}
	for _, t := range []trial{gpu("timer", "gb", 2), gpu("timer", "lj", 10), gpu("timer", "lj", 64)} {
		trials = append(trials, t, t.adding("timer off", "timer off"))
	}
	shared, split := gpu("sharing", "gb", 6), gpu("gpu-split", "gb", 4)
	trials = append(trials, shared, shared.with("").on(4), shared.with("--gpus 0,0"),
		split, split.with("-pk gpu 1 split -1"))
	for _, t := range []trial{gpu("halos", "gb", 6), gpu("halos", "lj", 64), gpu("halos", "lj", 10)} {
		trials = append(trials, t, t.with("--halo-loopback --halo peer"), t.with("--halo-loopback --halo host"))
	}
	for _, t := range []trial{gpu("sharing", "gb", 4), gpu("sharing", "lj", 64)} {
		trials = append(trials, t, t.with("").on(4))
	}
	study := gpu("studies", "gb", 4)
	study.Steps = 2000
	trials = append(trials, study,
		study.becoming("nvt", "unfix 1\nfix 1 all nvt/asphere temp 2.36 2.36 0.1"),
		study.becoming("langevin", "fix 2 all langevin 2.36 2.36 1 1 angmom 1"),
		study.becoming("npt", "unfix 1\nfix 1 all npt/asphere temp 2.36 2.36 0.1 iso 7.2 7.2 1"),
		study.becoming("shear", "change_box all triclinic\nfix 2 all deform 1 xy erate 0.02"),
		study.becoming("averages and rdf", "fix 2 all ave/time 10 10 100 c_thermo_temp c_thermo_press\n"+
			"compute g all rdf 100\nfix 3 all ave/time 100 1 100 c_g[*] mode vector"),
		study.becoming("nematic", "compute s all nematic\nfix 2 all ave/time 100 1 100 c_s"),
		gpu("molecules", "polymer", 5), gpu("molecules", "water", 8),
		gpu("mesh", "pppm", 3), gpu("mesh", "pppm", 8), gpu("mesh", "pppm", 8).with("-var accuracy 1e-4"))
	gb, lj := gpu("dump", "gb", 6), gpu("dump", "lj", 64)
	gb.Steps, lj.Steps = 3000, 5000
	const quats = "compute q all property/atom quatw quati quatj quatk\n"
	const dump = "dump 1 all custom 1000 dump id type x y z"
	return append(trials, gb, gb.adding("dump", quats+dump+" c_q[*]"), lj, lj.adding("dump", dump))
}

func cpuTrials() (trials []trial) {
	for _, t := range []trial{host("cpu", "gb", 1, 100), host("cpu", "lj", 20, 200),
		host("cpu", "rods", 1, 100), host("cpu", "solvent", 2, 100), host("cpu", "pppm", 3, 100)} {
		double := t
		double.Flags += " --precision double"
		trials = append(trials, t, double)
	}
	for _, t := range []trial{host("cores", "gb", 2, 100), host("cores", "lj", 20, 600)} {
		trials = append(trials, t, t.with("--threads 2"), t.with("").on(2))
	}

	// With no GPU in sight, OpenCL is PoCL. It gets one core, and the host the other.
	pocl := host("cpu-split", "gb", 1, 300)
	pocl.Flags, pocl.Env = "--backend opencl --threads 1", "POCL_MAX_PTHREAD_COUNT=1"
	trials = append(trials, pocl)
	for _, split := range []string{"0.5", "0.2", "0.15", "0.1", "0.05", "-1"} {
		trials = append(trials, pocl.with("-pk gpu 1 split "+split))
	}
	droplet := host("droplet", "droplet", 1, 200).on(min(4, runtime.NumCPU()))
	return append(trials, droplet, droplet.adding("fix balance", "fix 2 all balance 100 1.05 shift xyz 10 1.05"),
		droplet.adding("by time", "fix 2 all balance 100 1.05 shift xyz 10 1.05 weight time 1"))
}

// scalingTrials keep the size, or the size per rank, as ranks double. The second is within 5%.
func scalingTrials() (trials []trial) {
	series := func(group, input string, sizes []int, steps int) {
		for k := 0; k < len(sizes) && 1<<k <= runtime.NumCPU(); k++ {
			t := host(group, input, sizes[k], steps).on(1 << k)
			t.Compare = k > 0
			trials = append(trials, t)
		}
	}
	series("strong", "gb", []int{3, 3, 3, 3, 3}, 40)
	series("strong", "lj", []int{40, 40, 40, 40, 40}, 60)
	series("weak", "lj", []int{20, 25, 32, 40, 50}, 200)
	return trials
}

// variant says how a trial differs from the plain run of its input.
func (t trial) variant() string {
	cut := strings.NewReplacer("-sf gpu", "", "--threads 1", "", "--backend ", "", "--precision ", "", "-pk gpu 1 ", "")
	words := cut.Replace(t.Flags + " " + t.Note)
	if t.Ranks > 1 {
		words += fmt.Sprintf(" %d ranks", t.Ranks)
	}
	return strings.Join(strings.Fields(words), " ")
}
