package quantity

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/expr"
)

func (n names) vectorFunction(name string) function {
	if !slices.Contains([]string{"sum", "min", "max", "ave", "trap", "slope", "sort", "rsort"}, name) {
		return function{}
	}
	return names{n.Scope, "vector"}.ofValues(1, func(values []expr.Value) (expr.Value, error) {
		v := values[0].Vector
		if v == nil {
			return expr.Value{}, errors.New("the argument must be a global vector")
		}
		if name == "sort" || name == "rsort" {
			sorted := slices.Clone(v)
			if slices.Sort(sorted); name == "rsort" {
				slices.Reverse(sorted)
			}
			return expr.Value{Vector: sorted}, nil
		}
		if len(v) == 0 && name != "sum" {
			return expr.Value{}, errors.New("the vector is empty")
		}
		return number(summarize(name, v), nil)
	})
}

func summarize(name string, v []float64) float64 {
	var sum, moment float64
	n := float64(len(v))
	for k, value := range v {
		sum, moment = sum+value, moment+(float64(k)-(n-1)/2)*value
	}
	switch name {
	case "min":
		return slices.Min(v)
	case "max":
		return slices.Max(v)
	case "ave":
		return sum / n
	case "trap":
		return sum - (v[0]+v[len(v)-1])/2
	case "slope":
		if n == 1 {
			return 1e20 // as LAMMPS has it
		}
		return moment / (n * (n*n - 1) / 12)
	}
	return sum
}

// featureFunction has those that ask about the program and its surroundings.
func (n names) featureFunction(name string) function {
	test := func(count int, holds func(args []string) (bool, error)) function {
		return function{count, count, func(args []string) (expr.Value, error) {
			ok, err := holds(args)
			return number(expr.Truth(ok), err)
		}}
	}
	switch name {
	case "next":
		return function{1, 1, func(args []string) (expr.Value, error) { return number(n.nextInFile(args[0])) }}
	case "is_file":
		return test(1, func(args []string) (bool, error) {
			file, err := n.Disk.OpenFile(args[0], os.O_RDONLY)
			if err == nil {
				err = file.Close()
			}
			return n.Agreed(expr.Truth(err == nil)) > 0, nil
		})
	case "is_os":
		return test(1, func(args []string) (bool, error) {
			return regexp.MatchString(args[0], strings.ToUpper(runtime.GOOS[:1])+runtime.GOOS[1:])
		})
	case "is_defined":
		return test(2, func(args []string) (bool, error) { return n.isDefined(args[0], args[1]) })
	case "is_timeout":
		return test(1, func([]string) (bool, error) { return n.Session != nil && n.Session.TimedOut(), nil })
	case "extract_setting":
		return function{1, 1, func(args []string) (expr.Value, error) { return number(n.setting(args[0])) }}
	}
	return function{}
}

func (s *Scope) nextInFile(name string) (float64, error) {
	if s.Variables.Style(name) != "file" {
		return 0, fmt.Errorf("%s is not a variable of style file", name)
	}
	value, err := s.Variables.Scalar(name)
	if err == nil {
		_, err = s.Variables.Next([]string{name})
	}
	return value, err
}

func (s *Scope) isDefined(category, id string) (bool, error) {
	switch category {
	case "variable":
		return s.Variables.Has(id), nil
	case "compute":
		return s.Computes[id] != nil, nil
	case "fix":
		return s.Fixes(id) != nil, nil
	case "group":
		_, err := s.chosenByName(id)
		return err == nil || id == "all", nil
	case "region", "dump":
		if s.Session != nil {
			return s.Session.Has(category, id), nil
		}
	}
	return false, fmt.Errorf("unsupported category %q", category)
}

func (s *Scope) setting(name string) (float64, error) {
	if name == "box_exist" {
		return expr.Truth(s.System != nil), nil
	} else if s.System == nil {
		return 0, errNoBox
	}
	sys := s.System
	value, ok := map[string]float64{"dimension": float64(sys.Box.Dimension), "triclinic": expr.Truth(sys.Box.Triclinic),
		"ntypes": float64(sys.Atoms.Types()), "world_size": float64(sys.Comm.Size()), "ellipsoid_flag": expr.Truth(sys.Atoms.HasEllipsoids())}[name]
	if !ok {
		return 0, fmt.Errorf("unsupported setting %q", name)
	}
	return value, nil
}
