package command

import (
	"errors"

	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/files"
)

func languageCommands() []command {
	return append(shellCommands(), []command{
		{"variable NAME STYLE ARGS", anyTime, variable, variableHelp()},
		{"next VARIABLE...", anyTime, next, `Moves index or loop variables on. When one runs out, it is deleted and the next 'jump' is skipped.`},
		{"jump FILE|SELF [LABEL]", anyTime, jump, `Goes on in another script, or at a label. 'SELF' also works on standard input.`},
		{"label NAME", anyTime, func(_ *Session, a *args) { a.word() }, `Marks a place for 'jump'.`},
		{"if CONDITION then COMMAND... [elif CONDITION COMMAND...] [else COMMAND...]", anyTime, branch, `Each command is one quoted word. A condition compares numbers, or words with '==' and '!='.`},
		{"include FILE", anyTime, include, `Runs another script, and comes back.`},
		{"print TEXT [KEYWORD VALUE]...", anyTime, printText, `Keywords: 'file NAME', 'append NAME', 'screen yes|no', 'universe yes|no' (no effect).`},
		{"log FILE|none [append]", anyTime, setLog, `Closes the log file, and opens another.`},
		{"echo none|screen|log|both", anyTime, echo, `Says where commands are repeated as they are read. The default is 'log'.`},
		{"clear", anyTime, clearAll, `Forgets everything except variables, the log and the echo setting.`},
		{"quit [STATUS]", anyTime, quit, `Ends the program, with exit status 0 unless one is given.`},
	}...)
}

func variable(s *Session, a *args) {
	check(s.interpreter.Variables.Define(a.word(), a.word(), a.until()))
}

func next(s *Session, a *args) { check(s.interpreter.Next(append([]string{a.word()}, a.until()...))) }

func jump(s *Session, a *args) {
	path, label := a.word(), ""
	if a.more() {
		label = a.word()
	}
	a.end()
	check(s.interpreter.Jump(path, label))
}

func branch(s *Session, a *args) {
	holds := func() bool { return must(expr.Condition(must(s.interpreter.Variables.Substitute(a.word())))) }
	taken := holds()
	a.choice("then")
	chosen := a.until("elif", "else")
	for !taken && a.more() {
		taken = a.word() == "else" || holds()
		chosen = a.until("elif", "else")
	}
	if a.until(); !taken {
		return
	}
	if len(chosen) == 0 {
		refuse("a branch has no commands")
	}
	for _, line := range chosen {
		check(s.interpreter.Command(line))
	}
}

func include(s *Session, a *args) {
	path := must(s.interpreter.Variables.Substitute(a.word()))
	a.end()
	check(s.interpreter.RunFile(path))
}

func printText(s *Session, a *args) {
	text, path, mode, screen := a.word(), "", files.Truncate, true
	a.keywords(map[string]func(){
		"file":     func() { path, mode = a.word(), files.Truncate },
		"append":   func() { path, mode = a.word(), files.Append },
		"screen":   func() { screen = a.flag() },
		"universe": func() { a.flag() },
	})
	text = must(s.interpreter.Variables.Substitute(text)) + "\n"
	s.log.Send(text, screen, screen)
	if path != "" {
		s.onRoot(func() error {
			file, err := s.options.Disk.Create(path, mode)
			if err != nil {
				return err
			}
			_, err = file.WriteString(text)
			return errors.Join(err, file.Close())
		})
	}
}

func setLog(s *Session, a *args) {
	path, appending := a.word(), a.accept("append")
	a.end()
	s.onRoot(func() error { return s.log.SetFile(path, appending) })
}

func echo(s *Session, a *args) { s.echo = a.choice("none", "screen", "log", "both") }

func clearAll(s *Session, a *args) {
	a.end()
	check(s.comm.Agree(s.Close()))
	check(s.reset())
}

func quit(_ *Session, a *args) {
	var q Quit
	if a.more() {
		q.Status = a.intWithin(0, 255)
	}
	a.end()
	check(q)
}
