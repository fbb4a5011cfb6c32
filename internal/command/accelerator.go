package command

import (
	"math/bits"
	"strings"
)

func acceleratorCommands() []command {
	return []command{
		{"package gpu N [KEYWORD VALUE]...", beforeBox, gpuPackage, `Optional. Uses the first N GPUs of each node, or all if N is 0, and makes a missing GPU an error unless '--backend' names another back end.
'neigh yes|no|hybrid': with 'no', the host builds the lists. 'gpuID ID': the first GPU to use.
'tpa N': threads a particle, a power of two up to 32. 'split 1.0'.
'newton', 'binsize', 'blocksize', 'omp' and 'pair/only' have no effect.`},
		{"suffix gpu|on|off", anyTime, suffix, `Optional: every style runs on the chosen device. Like a '/gpu' style, 'gpu' makes a missing GPU an error unless '--backend' names another back end.`},
	}
}

func gpuPackage(s *Session, a *args) {
	a.choice("gpu")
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
			if a.float() != 1 {
				refuse("a split other than 1.0 is unsupported")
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
	if a.choice("gpu", "on", "off") == "gpu" {
		s.requireGPU()
	}
}

// requireGPU keeps a script that was written for a GPU from running on the CPU by accident.
func (s *Session) requireGPU() {
	s.request.NeedsGPU = true
	if s.device != nil && s.device.Info().IsHost() && s.request.Backend == "auto" {
		refuse("the script asks for a GPU, and none was found. To run on the CPU, use --backend host")
	}
}

// style reads the name of a style, without its accelerator suffix.
func (s *Session) style(a *args) string {
	name, accelerated := strings.CutSuffix(a.word(), "/gpu")
	if accelerated {
		s.requireGPU()
	}
	return name
}

// openDevice is called when the box is made, since package gpu may come until then.
func (s *Session) openDevice() {
	var err error
	s.device, err = s.request.Open()
	check(s.comm.Agree(err))
	info := s.device.Info()
	if s.hostLists && !info.IsHost() {
		s.listHost = must(s.request.OpenHost())
		s.settings.ListBuilder = s.listHost
	}
	name := info.Name
	if info.IsHost() {
		name += ", " + info.SIMD.String()
	}
	s.log.Printf("Back end: %s (%s), %s precision\n", info.Backend, name, s.device.Precision())
}
