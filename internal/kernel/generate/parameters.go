package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type kernel struct {
	name       string
	parameters []parameter
	sums       string // how many it finds, if it has SUM_PARAMETERS
}

// parameter is one of a kernel's, a group of them, or a run such as lo_x, lo_y, lo_z.
type parameter struct {
	name     string
	kind     string // a Go type, or the name of a group
	isBuffer bool
	members  []parameter // of a group
	length   int         // of a run
}

func parseKernels(source string) (kernels []kernel) {
	for _, text := range strings.Split(source, "@kernel")[1:] {
		words := strings.Fields(text)
		k := kernel{name: words[0]}
		k.parameters, _ = parseParameters(words[1:], source)
		if k.parameters[0].kind == "SUM" {
			k.sums = regexp.MustCompile(`count_ = \((.*?)\);`).FindStringSubmatch(text)[1]
			k.parameters = k.parameters[1:]
		}
		kernels = append(kernels, k)
	}
	return kernels
}

func parseParameters(words []string, source string) (list []parameter, rest []string) {
	for words[0] != "@close" {
		mark, p := words[0], parameter{kind: strings.Trim(words[1], `"`), name: words[2]}
		words = words[3:]
		switch mark {
		case "@buffer":
			p.kind, p.isBuffer = bufferType(p.kind, source), true
		case "@value":
			p.kind = strings.Replace(p.kind, "coord", "float64", 1)
		default:
			p.members, words = parseParameters(words, source)
			if p.name == "-" {
				p.name = p.kind
				break
			}
			for k, m := range p.members { // each starts with the group's own name
				p.members[k].name = cmp.Or(strings.Trim(strings.TrimPrefix(m.name, p.name), "_"), "values")
			}
		}
		list = append(list, p)
	}
	return joinRuns(list), words[1:]
}

// bufferType goes by the first member of a struct.
func bufferType(element, source string) string {
	known := map[string]string{"coord": "Coords", "pfloat": "PFloats", "int": "Ints", "int64": "Int64s",
		"pfloat2": "PFloats", "pfloat4": "PFloats", "Packed": "PFloats"}
	if name, ok := known[element]; ok {
		return name
	}
	return bufferType(strings.Fields(structBody(element, source))[0], source)
}

func structBody(name, source string) string {
	return regexp.MustCompile(`typedef struct \{([^{}]*)\} ` + name + ";").FindStringSubmatch(source)[1]
}

func joinRuns(list []parameter) (joined []parameter) {
	for len(list) > 0 {
		p := list[0]
		for _, endings := range [][]string{{"_x", "_y", "_z"}, strings.Split("0123456789", "")} {
			stem, n := strings.TrimSuffix(list[0].name, endings[0]), 0
			for n < min(len(list), len(endings)) && list[n].name == stem+endings[n] && list[n].kind == p.kind {
				n++
			}
			if n > 1 {
				p.name, p.length = cmp.Or(stem, "values"), n
			}
		}
		joined, list = append(joined, p), list[max(1, p.length):]
	}
	return joined
}

// groups holds the members of each group, by its name.
type groups map[string][]parameter

func (g groups) collect(list []parameter) {
	for _, p := range list {
		if p.members != nil {
			g[p.kind] = p.members
			g.collect(p.members)
		}
	}
}

func (f *folder) groups() groups {
	found := groups{}
	for _, p := range f.programs {
		for _, k := range p.kernels {
			found.collect(k.parameters)
		}
	}
	return found
}

// sharedGroups are those that are used outside the folder that defines them.
func sharedGroups(folders []*folder) groups {
	shared := groups{}
	for _, f := range folders {
		for name, members := range f.groups() {
			if !strings.Contains(f.text, "#define "+name+"_PARAMETERS") {
				shared[name] = members
			}
		}
	}
	return shared
}

// naming spells types and fields as one package sees them.
type naming struct {
	shared groups
	dir    string
}

func (n naming) inKernel(name string) string {
	if n.dir == kernelDir {
		return name
	}
	return "kernel." + name
}

func (n naming) groupType(name string) string {
	if n.shared[name] != nil {
		return n.inKernel(exported(camel(name)))
	}
	return camel(name) + "Args"
}

func (n naming) typeOf(p parameter) string {
	name := p.kind
	switch {
	case p.members != nil:
		name = n.groupType(p.kind)
	case p.isBuffer && n.dir == "gpuaccel": // which the typed buffers are made from
		name = "*Buffer"
	case p.isBuffer:
		name = n.inKernel(p.kind)
	}
	return arrayOf(name, p.length)
}

func arrayOf(element string, length int) string {
	if length == 0 {
		return element
	}
	return strings.Replace(fmt.Sprintf("[%d]%s", length, element), "[3]float64", "geom.Vec3", 1)
}

func variable(name string) string {
	name = camel(name)
	if slices.Contains([]string{"type", "range", "map", "func", "kernel", "geom"}, name) {
		return name + "_"
	}
	return name
}

func (n naming) field(group string, member parameter) string {
	if n.shared[group] != nil {
		return exported(camel(member.name))
	}
	return variable(member.name)
}

// flatten lists the launch arguments within a value.
func (n naming) flatten(value string, p parameter) (args []string) {
	switch {
	case p.length > 0:
		element := p
		element.length = 0
		for k := range p.length {
			args = append(args, n.flatten(value+"["+strconv.Itoa(k)+"]", element)...)
		}
	case p.members != nil:
		for _, m := range p.members {
			args = append(args, n.flatten(value+"."+n.field(p.kind, m), m)...)
		}
	case p.isBuffer && n.dir != "gpuaccel":
		args = []string{value + ".Buffer"}
	default:
		args = []string{value}
	}
	return args
}
