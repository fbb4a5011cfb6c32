package command

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/pairing"
)

func pairWrite(s *Session, a *args) {
	probe := pairing.Probe{Types: [2]int32{s.atomType(a), s.atomType(a)}, Charges: [2]float64{1, 1}}
	count, spacing, inner, outer := a.intWithin(2, 1e7), a.choice("r", "rsq"), a.positive(), a.positive()
	path, keyword := a.word(), a.word()
	if a.more() {
		probe.Charges = [2]float64{a.float(), a.float()}
	}
	if a.end(); inner >= outer {
		refuse("the inner distance must be below the outer one")
	}
	for _, part := range s.existingPairStyle().Parts {
		if part.Name == "gayberne" || part.Water != nil {
			refuse("pair_style %s depends on more than the distance", part.Name)
		}
	}
	for k := range count {
		fraction := float64(k) / float64(count-1)
		r := inner + (outer-inner)*fraction
		if spacing == "rsq" {
			r = math.Sqrt(inner*inner + (outer*outer-inner*inner)*fraction)
		}
		probe.Distances = append(probe.Distances, r)
	}
	request := s.request
	request.Precision = gpuaccel.Double
	host := must(request.OpenHost())
	defer host.Close()
	energies, forces, err := probe.Measure(host, s.potential(), s.system.Atoms.Types())
	check(err)
	s.onRoot(func() error {
		_, missing := os.Stat(path)
		file, err := s.options.Disk.Create(path, files.Append)
		if err != nil {
			return err
		}
		if missing != nil {
			fmt.Fprintf(file, "# DATE: %s UNITS: %s Created by pair_write\n", time.Now().Format(time.DateOnly), s.units.Name)
		}
		fmt.Fprintf(file, "# Pair potential %s for atom types %d %d: i,r,energy,force\n\n%s\nN %d %s %.15g %.15g\n\n",
			s.pair.Name, probe.Types[0], probe.Types[1], keyword, count, strings.ToUpper(spacing), inner, outer)
		for k, r := range probe.Distances {
			_, err = fmt.Fprintf(file, "%8d %- 22.15g %- 22.15g %- 22.15g\n", k+1, r, energies[k], forces[k])
		}
		return errors.Join(err, file.Close())
	})
}
