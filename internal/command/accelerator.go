package command

import (
	"math/bits"
	"strings"

	"github.com/lmp-go/lmp-go/internal/team"
)

func acceleratorCommands() []command {
	return []command{
		{"package gpu N [KEYWORD VALUE]...", beforeBox, gpuPackage, `Optional. Uses the first N GPUs of each node, or all if N is 0, and makes a missing GPU an error unless '--backend' names another back end.
'neigh yes|no|hybrid': with 'no', the host builds the lists. 'gpuID ID': the first GPU to use.
'split S': the devices' share of the pair forces, above 0 and up to 1; the host's threads do the rest. With -1 it follows measured times.
'tpa N': threads a particle, a power of two up to 32.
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
	if a.choice("gpu", "on", "off") == "gpu" {
		s.requireGPU()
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
	name, accelerated := strings.CutSuffix(a.word(), "/gpu")
	if accelerated {
		s.requireGPU()
	}
	return name
}

// openDevices is called when the box is made, since package gpu may come until then.
func (s *Session) openDevices() {
	var err error
	s.devices, err = s.request.Open()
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
