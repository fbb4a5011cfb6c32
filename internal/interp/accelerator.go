package interp

import (
	"math/bits"
	"strings"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/workers"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

func (s *Session) acceleratorCommands() []lookup.Command {
	return []lookup.Command{{
		Syntax: "package gpu|omp|intel|kokkos ARGS", Example: "omp 4", When: lookup.BeforeBox, Run: s.accelerate,
		Help: `Optional. 'package gpu N' uses the first N GPUs of each node, or all if N is 0, and makes a missing GPU
an error unless '--backend' names another back end. It takes the keywords below. The packages 'omp', 'intel' and
'kokkos', with their own keywords, have no effect: '--threads' and '--precision' make those choices.`,
		Keywords: script.Keywords{
			{"neigh yes|no|hybrid", "(yes)", "with 'no', the host builds the lists"},
			{"gpuID ID", "(0)", "the first GPU to use"},
			{"split SHARE", "(1)", "the devices' share of the pair forces, above 0 and up to 1; the host's " +
				"threads do the rest. With -1 it follows measured times"},
			{"tpa N", "(by the system's size)", "threads a particle, a power of two up to 32"},
			{"newton|pair/only yes|no", "", script.NoEffect},
			{"binsize|blocksize|omp VALUE", "", script.NoEffect},
		},
	}, {
		Syntax: "suffix gpu|omp|opt|intel|kk|on|off|hybrid FIRST SECOND", Example: "opt", When: lookup.AnyTime,
		Help: `Optional: every style runs on the chosen device. Like a '/gpu' style, 'gpu' makes a missing GPU an error
unless '--backend' names another back end. The other suffixes, here or on a style's name, have no effect.`,
		Run: suffix,
	}}
}

func (s *Session) accelerate(a lookup.Args) {
	name := a.Choice("gpu", "omp", "intel", "kokkos")
	if name == "gpu" {
		s.gpuPackage(a)
		return
	}
	if name != "kokkos" {
		a.AtLeast(0)
	}
	keywords := strings.Fields(map[string]string{
		"omp":   "neigh",
		"intel": "mode omp lrt balance ghost tpc tptask pppm_table no_affinity",
		"kokkos": `neigh neigh/qeq neigh/thread neigh/transpose newton binsize comm comm/exchange comm/forward
			comm/pair/forward comm/fix/forward comm/reverse comm/pair/reverse sort atom/map gpu/aware cuda/aware
			pair/only`,
	}[name])
	for a.More() {
		if a.Choice(keywords...) != "no_affinity" {
			a.Word()
		}
	}
	a.UseSuffix(name)
}

func (s *Session) gpuPackage(a lookup.Args) {
	s.request.NeedsGPU, s.request.GPUs = true, a.AtLeast(0)
	a.Changes(script.Readers{
		"neigh": func() { s.hostLists = !a.Accept("hybrid") && !a.Flag() },
		"gpuID": func() { s.request.FirstGPU = a.AtLeast(0) },
		"tpa": func() {
			s.settings.Lanes = a.IntWithin(1, 32)
			if bits.OnesCount(uint(s.settings.Lanes)) != 1 {
				script.Refuse("tpa must be a power of two")
			}
		},
		"split": func() {
			s.members.Split = a.Float()
			if s.members.Split != workers.Dynamic && (s.members.Split <= 0 || s.members.Split > 1) {
				script.Refuse("split must be above 0 and at most 1, or -1 for dynamic")
			}
		},
		"newton":    func() { a.Flag() },
		"pair/only": func() { a.Flag() },
		"binsize":   func() { a.NonNegative() },
		"blocksize": func() { a.AtLeast(1) },
		"omp":       func() { a.AtLeast(0) },
	})
}

func suffix(a lookup.Args) {
	if a.Accept("hybrid") {
		a.UseSuffix(a.Choice(lookup.Suffixes()...))
		a.UseSuffix(a.Choice(lookup.Suffixes()...))
	} else if !a.Accept("on") && !a.Accept("off") {
		a.UseSuffix(a.Choice(lookup.Suffixes()...))
	}
}

// UseSuffix keeps a script that was written for a GPU from running on the CPU by accident.
func (s view) UseSuffix(name string) {
	if name == "gpu" {
		s.request.NeedsGPU = true
		if s.System != nil && s.devices[0].Info().IsHost() && s.request.Backend == "auto" {
			script.Refuse("the script asks for a GPU, and none was found. To run on the CPU, use --backend host")
		}
	} else if !s.notedSuffix {
		s.notedSuffix = true
		s.Log.Printf("Note: %s has no effect. Each style has one implementation, which runs on the chosen back end\n",
			name)
	}
}

// openDevices is called when the box is made, since package gpu may come until then.
func (s *Session) openDevices() {
	var err error
	s.devices, err = s.request.Open(s.Comm)
	script.Check(s.Comm.Agree(err))
	s.members.Devices = s.devices[1:]
	var names []string
	for _, d := range s.devices {
		names = append(names, d.Info().Name)
	}
	info := s.devices[0].Info()
	if info.IsHost() {
		names = append(names, info.SIMD.String())
	} else if s.hostLists || s.members.Split != 1 {
		host := script.Must(s.request.OpenHost())
		s.devices = append(s.devices, host)
		if s.hostLists {
			s.settings.ListBuilder = host
		}
		if s.members.Split != 1 {
			s.members.Host = host
		}
	}
	s.Log.Printf("Back end: %s (%s), %s precision\n", info.Backend, strings.Join(names, ", "), s.request.Precision)
}

func (s *Session) openHostInDouble() (*gpuaccel.Device, error) {
	request := s.request
	request.Precision = gpuaccel.Double
	return request.OpenHost()
}
