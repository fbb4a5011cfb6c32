package interp

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

// manuals are the commands, for reading and not for running.
func manuals() []lookup.Command { return new(Session).listCommands() }

// Names lists the commands.
func Names() (names []string) {
	for _, c := range manuals() {
		names = append(names, c.Name())
	}
	return names
}

func unknownCommand(name string) error {
	return &script.Unsupported{What: "command", Word: name, Known: Names(), Catalog: "command"}
}

// Help is the manual of one command, or of one of its styles.
func Help(name, style string) (string, error) {
	at := slices.Index(Names(), name)
	if at < 0 {
		return "", unknownCommand(name)
	}
	c := manuals()[at]
	if style != "" && c.Styles != nil {
		found, err := script.Find(c.Styles, strings.TrimSuffix(name, "_style"), style)
		return plainText(c.Manual().Of(found)), err
	}
	text := plainText(c.Manual())
	if c.When == lookup.BeforeBox {
		text += "\nIt must come before the box is defined.\n"
	}
	if c.Styles != nil {
		text += fmt.Sprintf("\nStyles, each with its own 'help %s STYLE':\n", name)
	}
	for _, m := range c.Styles {
		text += "  " + m.Syntax + "\n"
	}
	return text, nil
}

func syntaxOf(m script.Manual) string {
	if m.Keywords == nil || strings.Contains(m.Syntax, "KEYWORD") {
		return m.Syntax
	}
	return m.Syntax + " [KEYWORD VALUES]..."
}

func defaultOf(keyword [3]string) string {
	return strings.TrimSuffix(strings.TrimPrefix(keyword[1], "("), ")")
}

func plainText(m script.Manual) string {
	text := fmt.Sprintf("%s\n\n%s\n", syntaxOf(m), m.Help)
	for _, keyword := range m.Keywords {
		text += fmt.Sprintf("\n  %s\n      %s", keyword[0], keyword[2])
		if keyword[1] != "" {
			text += "; default: " + defaultOf(keyword)
		}
	}
	return fmt.Sprintf("%s\n\nExample: %s\n", strings.TrimSpace(text), strings.TrimSpace(m.Example))
}

func markdown(heading string, m script.Manual) string {
	quoted := regexp.MustCompile(`(^|\W)'([^']+)'`) // an apostrophe follows a letter
	code := func(text string) string { return quoted.ReplaceAllString(text, "$1`$2`") }
	text := fmt.Sprintf("\n%s\n\n    %s\n\n%s\n", heading, syntaxOf(m), code(m.Help))
	if m.Keywords != nil {
		text += "\n| Keyword | Default | Meaning |\n|---|---|---|\n"
	}
	for _, keyword := range m.Keywords {
		for _, cell := range []string{"`" + keyword[0] + "`", cmp.Or(defaultOf(keyword), "-"), code(keyword[2])} {
			text += "| " + strings.ReplaceAll(cell, "|", `\|`) + " "
		}
		text += "|\n"
	}
	return fmt.Sprintf("%s\nExample: `%s`\n", text, strings.TrimSpace(m.Example))
}

const referenceHead = "# Commands\n\nGenerated from the commands' and styles' descriptors by `make docs`." + `
Each command means what the LAMMPS manual says. A command, style or keyword that is not listed here is an error that
names it. A keyword marked "no effect" tunes something that lmp-go does not have, and cannot change a result.

These must come before the box is defined: %s.

These may come before or after it: %s.

All others need the box.
`

// Reference is the manual of all commands, in Markdown.
func Reference() string {
	var text string
	placed := map[lookup.When][]string{}
	for _, c := range manuals() {
		placed[c.When] = append(placed[c.When], "`"+c.Name()+"`")
		text += markdown("## "+c.Name(), c.Manual())
		for _, m := range c.Styles {
			text += markdown("### "+c.Name()+" "+strings.Join(script.Names(m.Syntax), ", "), c.Manual().Of(m))
		}
	}
	either := slices.Sorted(slices.Values(slices.Concat(placed[lookup.AnyTime], placed[lookup.WaitsForBox])))
	return fmt.Sprintf(referenceHead, strings.Join(placed[lookup.BeforeBox], ", "), strings.Join(either, ", ")) + text
}
