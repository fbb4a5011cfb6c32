package command

import (
	"math/bits"
	"strings"

	"github.com/lmp-go/lmp-go/internal/team"
)

func acceleratorCommands() []command {
	return []command{
		{"package gpu|omp|intel|kokkos ARGS", beforeBox, accelerate, `Optional. 'package gpu N [KEYWORD VALUE]...' uses the first N GPUs of each node, or all if N is 0, and makes a missing GPU an error unless '--backend' names another back end.
'neigh yes|no|hybrid': with 'no', the host builds the lists. 'gpuID ID': the first GPU to use.
'split S': the devices' share of the pair forces, above 0 and up to 1; the host's threads do the rest. With -1 it follows measured times.
'tpa N': threads a particle, a power of two up to 32.
'newton', 'binsize', 'blocksize', 'omp' and 'pair/only' have no effect.
The packages 'omp', 'intel' and 'kokkos', with their keywords, have no effect: '--threads' and '--precision' make those choices.`},
		{"suffix gpu|omp|opt|intel|kk|on|off|hybrid FIRST SECOND", anyTime, suffix, `Optional: every style runs on the chosen device. Like a '/gpu' style, 'gpu' makes a missing GPU an error unless '--backend' names another back end.
The other suffixes, here or on a style's name, have no effect.`},
	}
}

func accelerate(s *Session, a *args) {
	name := a.choice("gpu", "omp", "intel", "kokkos")
	if name == "gpu" {
		gpuPackage(s, a)
		return
	}
	if name != "kokkos" {
		a.atLeast(0)
	}
	known := map[string]func(){}
	for keyword := range strings.FieldsSeq(map[string]string{
		"omp":   "neigh",
		"intel": "mode omp lrt balance ghost tpc tptask pppm_table",
		"kokkos": `neigh neigh/qeq neigh/thread neigh/transpose newton binsize comm comm/exchange comm/forward comm/pair/forward comm/fix/forward
			comm/reverse comm/pair/reverse sort atom/map gpu/aware cuda/aware pair/only`,
	}[name]) {
		known[keyword] = func() { a.word() }
	}
	if name == "intel" {
		known["no_affinity"] = func() {}
	}
	a.keywords(known)
	s.useSuffix(name)
}

func gpuPackage(s *Session, a *args) {
	s.request.NeedsGPU, s.request.GPUs = true, a.atLeast(0)
	a.keywords(map[string]func(){
		"neigh": func() { s.hostLists = !a.accept("hybrid") && !a.flag() },
		"gpuID": func() { s.request.FirstGPU = a.atLeast(0) },
		"tpa": func() {
			if s.settings.Lanes = a.intWithin(1, 32); bits.OnesCount(uint(s.settings.Lanes)) != 1 {
				refuse("tpa must be a power of two")
			}
		},
		"split": func() {
			if s.members.Split = a.float(); s.members.Split != team.Dynamic && (s.members.Split <= 0 || s.members.Split > 1) {
				refuse("split must be above 0 and at most 1, or -1 for dynamic")
			}
		},
		"newton":    func() { a.flag() },
		"pair/only": func() { a.flag() },
		"binsize":   func() { a.nonNegative() },
		"blocksize": func() { a.atLeast(1) },
		"omp":       func() { a.atLeast(0) },
	})
}

func suffix(s *Session, a *args) {
	if a.accept("hybrid") {
		s.useSuffix(a.choice(suffixes()...))
		s.useSuffix(a.choice(suffixes()...))
	} else if !a.accept("on") && !a.accept("off") {
		s.useSuffix(a.choice(suffixes()...))
	}
}

func suffixes() []string { return []string{"gpu", "omp", "opt", "intel", "kk", "kk/device", "kk/host"} }

func (s *Session) useSuffix(name string) {
	if name == "gpu" {
		s.requireGPU()
	} else if !s.notedAccelerator {
		s.notedAccelerator = true
		s.log.Printf("Note: %s has no effect. Each style has one implementation, which runs on the chosen back end\n", name)
	}
}

// requireGPU keeps a script that was written for a GPU from running on the CPU by accident.
func (s *Session) requireGPU() {
	s.request.NeedsGPU = true
	if s.system != nil && s.devices[0].Info().IsHost() && s.request.Backend == "auto" {
		refuse("the script asks for a GPU, and none was found. To run on the CPU, use --backend host")
	}
}

// style reads the name of a style, without its accelerator suffix.
func (s *Session) style(a *args) string {
	word := a.word()
	for _, suffix := range suffixes() {
		if name, ok := strings.CutSuffix(word, "/"+suffix); ok {
			s.useSuffix(suffix)
			return name
		}
	}
	return word
}

// openDevices is called when the box is made, since package gpu may come until then.
func (s *Session) openDevices() {
	var err error
	s.devices, err = s.request.Open(s.comm)
	check(s.comm.Agree(err))
	s.members.Devices = s.devices[1:]
	var names []string
	for _, d := range s.devices {
		names = append(names, d.Info().Name)
	}
	info := s.devices[0].Info()
	if info.IsHost() {
		names = append(names, info.SIMD.String())
	} else if s.hostLists || s.members.Split != 1 {
		host := must(s.request.OpenHost())
		if s.devices = append(s.devices, host); s.hostLists {
			s.settings.ListBuilder = host
		}
		if s.members.Split != 1 {
			s.members.Host = host
		}
	}
	s.log.Printf("Back end: %s (%s), %s precision\n", info.Backend, strings.Join(names, ", "), s.request.Precision)
}
