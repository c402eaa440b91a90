package sil

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The limits of Parse.
const (
	MaxFileSize = 64 << 20 // bytes
	MaxNesting  = 200      // of types in types, and of declarations in declarations
)

const howToEmit = "make the file with swiftc -emit-sil -Onone -g"

type parser struct {
	scanner
	rest    string // the lines after the scanner's
	comment string // the first line of the comment above the scanner's line
	module  *Module
	swift   declarationReader
}

// Parse reads canonical SIL, and uses the name file in its errors. An error about
// the text is an *[Error].
func Parse(file string, r io.Reader) (module *Module, err error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(r, MaxFileSize+1)); err != nil {
		return nil, err
	}
	if text.Len() > MaxFileSize {
		return nil, &Error{File: file, Message: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxFileSize>>20)}
	}
	defer recoverError(file, &err)
	p := &parser{rest: strings.TrimPrefix(text.String(), "\ufeff")}
	p.rest = strings.ReplaceAll(strings.ReplaceAll(p.rest, "\r\n", "\n"), "\r", "\n")
	p.module = &Module{File: file, Name: "main", Declarations: map[string]*Declaration{}, functions: map[string]*Function{}}
	p.swift.declarations = p.module.Declarations
	p.stage()
	for p.nextLine() {
		p.topLevel()
	}
	if len(p.swift.open) > 0 {
		p.fail("the file ends inside a declaration: it is truncated")
	}
	p.findModuleName()
	p.checkComplete()
	return p.module, nil
}

func recoverError(file string, err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		failure.File, *err = file, failure
	default:
		panic(failure)
	}
}

// nextLine moves to the next line that holds more than a comment.
func (p *parser) nextLine() bool {
	p.comment = ""
	for p.rest != "" {
		p.text, p.rest, _ = strings.Cut(p.rest, "\n")
		p.text = strings.TrimRight(p.text, " \t")
		p.line++
		if !utf8.ValidString(p.text) || strings.IndexByte(p.text, 0) >= 0 {
			p.fail("this is not SIL: the text is not UTF-8, or holds a NUL byte")
		}
		if p.peek() != 0 {
			return true
		}
		if p.comment == "" || p.text == "" {
			p.comment = strings.TrimPrefix(p.text, "// ")
		}
	}
	return false
}

// inside moves to the next line between braces, and reports false at the closing one.
func (p *parser) inside(what string) bool {
	if !p.nextLine() {
		p.fail("the file ends inside %s: it is truncated", what)
	}
	return !p.accept("}")
}

func (p *parser) stage() {
	if !p.nextLine() {
		p.fail("this is not SIL: the file is empty")
	}
	if !p.keyword("sil_stage") {
		p.fail("this is not SIL, which starts with sil_stage and not %.30q: %s", p.text, howToEmit)
	}
	if stage := p.name(); stage != "canonical" {
		p.fail("this is %s SIL, and only canonical SIL can run: %s", stage, howToEmit)
	}
}

func (p *parser) topLevel() {
	m := p.module
	switch {
	case !strings.HasPrefix(p.text, "sil"):
		p.swift.line(&p.scanner)
	case p.keyword("sil"):
		p.function()
	case p.keyword("sil_global"):
		p.global()
	case p.keyword("sil_vtable"):
		m.VTables = append(m.VTables, qualified(p.table()))
	case p.keyword("sil_witness_table"):
		m.WitnessTables = append(m.WitnessTables, p.table())
	case p.keyword("sil_moveonlydeinit"):
		m.Deinits = append(m.Deinits, p.table())
	case p.keyword("sil_default_witness_table"):
		for p.inside("a table") {
			continue
		}
	case p.keyword("sil_scope") || p.keyword("sil_property"):
	default:
		p.fail("unknown declaration %s", p.word())
	}
}

var linkages = []string{"public", "hidden", "shared", "private", "package", "public_external", "hidden_external", "package_external", "non_abi"}

// linkage reads the linkage and skips the attributes that start a declaration.
func (p *parser) linkage() (linkage string) {
	for _, word := range linkages {
		if p.keyword(word) {
			linkage = word
		}
	}
	for p.accept("[") {
		if p.until("]") == "ossa" {
			p.fail("this SIL keeps ownership instructions ([ossa]): %s", howToEmit)
		}
		p.expect("]")
	}
	return linkage
}

func (p *parser) symbolAndType() (string, *Type) {
	p.expect("@")
	name := p.name()
	p.expect(":")
	return name, p.silType()
}

// demangled splits the comment above a declaration into its name and its location.
func (p *parser) demangled() (name string, at Location) {
	name, _, _ = strings.Cut(p.comment, ", scope ")
	name, location, found := strings.Cut(name, ", loc ")
	if found {
		at = (&scanner{text: location, line: p.line}).location()
	}
	return strings.TrimSpace(name), at
}

func (p *parser) global() {
	g := &Global{Line: p.line}
	g.Demangled, _ = p.demangled()
	p.linkage()
	g.Name, g.Type = p.symbolAndType()
	if p.accept("=") {
		g.Initializer = &Block{}
		for p.inside("a global") {
			g.Initializer.Instructions = append(g.Initializer.Instructions, p.instruction())
		}
	}
	p.module.Globals = append(p.module.Globals, g)
}

func (p *parser) function() {
	f := &Function{Line: p.line, Linkage: p.linkage()}
	f.Demangled, f.Location = p.demangled()
	f.Name, f.Type = p.symbolAndType()
	if f.Type.Kind != Func {
		p.fail("%s does not have a function type", f.Name)
	}
	if p.module.functions[f.Name] != nil {
		p.fail("%s is declared twice", f.Name)
	}
	if f.Demangled == "" || !strings.HasPrefix(f.Name, "$") {
		f.Demangled = f.Name
	}
	p.module.Functions, p.module.functions[f.Name] = append(p.module.Functions, f), f
	if !p.accept("{") {
		return
	}
	var block *Block
	for p.inside(f.Demangled) {
		switch {
		case strings.HasPrefix(p.text, "bb"):
			block = &Block{Label: p.name()}
			if p.accept("(") {
				block.Parameters = p.operands()
			}
			p.expect(":")
			f.Blocks = append(f.Blocks, block)
		case block != nil:
			block.Instructions = append(block.Instructions, p.instruction())
		case p.peek() != '[': // a list of effects may come first
			p.expected("a block")
		}
	}
}

func (p *parser) table() *Table {
	t := &Table{Line: p.line, Associated: map[string]*Type{}}
	p.linkage()
	for p.peek() == '<' {
		t.Generics = append(t.Generics, p.generics()...)
	}
	t.Type = p.typ()
	if p.accept(":") {
		t.Protocol = p.typ().Path()
	}
	for more := strings.Contains(p.text, "{"); more && p.inside("a table"); {
		switch {
		case p.keyword("method") || p.peek() == '#' || p.peek() == '@':
			t.Entries = append(t.Entries, p.entry())
		case p.keyword("associated_type"):
			name := p.name()
			p.expect(":")
			t.Associated[name] = p.typ()
		case p.keyword("conditional_conformance"):
			p.expect("(")
			subject := p.typ()
			p.expect(":")
			t.Conditions = append(t.Conditions, Condition{subject, p.name()})
		}
	}
	return t
}

// qualified gives a vtable the full name of its class, which only its deinit spells.
func qualified(vtable *Table) *Table {
	for _, e := range vtable.Entries {
		if e.Kind == "deallocator" {
			vtable.Type = named(e.Owner)
		}
	}
	return vtable
}

func (p *parser) entry() (e Entry) {
	if p.peek() == '#' {
		e.Member = p.member()
		p.expect(":")
		if !strings.HasPrefix(p.text, " @$") && !strings.HasPrefix(p.text, " nil") {
			e.Formal = p.until(":")
			p.expect(":")
		}
	}
	if !p.keyword("nil") {
		p.expect("@")
		e.Function = p.name()
	}
	e.Inherited = p.accept("[inherited]")
	return e
}

var mangledModule = regexp.MustCompile(`^\$s([1-9][0-9]?)(.*)`)

// findModuleName takes the name from the first of the program's own symbols.
func (p *parser) findModuleName() {
	for _, f := range p.module.Functions {
		if match := mangledModule.FindStringSubmatch(f.Name); match != nil && f.Blocks != nil && (f.Linkage == "hidden" || f.Linkage == "private") {
			n, _ := strconv.Atoi(match[1])
			p.module.Name = match[2][:min(n, len(match[2]))]
			return
		}
	}
}

// checkComplete finds a file that was cut between two declarations. Functions come
// before the tables, and each refers to the other.
func (p *parser) checkComplete() {
	m := p.module
	require := func(name string, line int) {
		if m.Function(name) == nil {
			p.line = line
			p.fail("unknown function %s: the file does not declare it, and may be truncated", name)
		}
	}
	listed := map[string]bool{}
	for _, tables := range [][]*Table{m.VTables, m.WitnessTables, m.Deinits} {
		for _, t := range tables {
			for _, e := range t.Entries {
				if e.Function != "" {
					require(e.Function, t.Line)
					listed[e.Function] = true
				}
			}
		}
	}
	for _, f := range m.Functions {
		for _, b := range f.Blocks {
			for _, in := range b.Instructions {
				if in.Name == "function_ref" {
					require(in.Symbol, in.Line)
				}
			}
		}
		if !listed[f.Name] && (strings.HasSuffix(f.Name, "fD") || strings.HasSuffix(f.Name, "TW")) && m.Defines(f) {
			p.fail("no table lists %s: the file is truncated", f.Demangled)
		}
	}
}
