// Package sil parses the Swift Intermediate Language, in the form that this
// command prints with Swift 6.0.3:
//
//	swiftc -emit-sil -Onone -g -module-name main program.swift
//
// [Parse] returns a [Module], which package sil/interp runs. The parser knows the
// shape that all instructions share and not their meaning, so it accepts an
// instruction of any name.
package sil

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Module is one parsed file.
type Module struct {
	File string // the name that was given to Parse
	Name string // the Swift module's

	// Declarations holds the types and type aliases, by qualified name such as
	// "Card.Suit". SIL leaves out those that are declared inside a function.
	Declarations map[string]*Declaration

	Functions     []*Function
	Globals       []*Global
	VTables       []*Table
	WitnessTables []*Table
	Deinits       []*Table // of noncopyable structs, each with one entry

	functions map[string]*Function
}

// Function returns the function with a mangled name, or nil.
func (m *Module) Function(name string) *Function { return m.functions[name] }

// A Declaration is a Swift type or type alias.
type Declaration struct {
	Keyword  string   // "class", "struct", "enum", "protocol", "typealias", or "extension" for a type of another module
	Name     string   // qualified
	Generics []string // its own generic parameters, without those of the types around it
	Inherits []*Type  // the superclass and the protocols, with those that extensions add
	Fields   []Field  // the stored properties or the cases, in order
	Aliased  *Type    // what a type alias stands for
}

// A Field is a stored property, or a case of an enum.
type Field struct {
	Name     string
	Type     *Type // for a case, a tuple of its associated values, or nil
	Indirect bool  // the case keeps its values in a box
}

// A Function is a function's declaration, and its body if the file has one.
type Function struct {
	Name      string // mangled
	Demangled string // from the comment above it, such as "Teacher.init(name:)"
	Linkage   string // such as "hidden", or empty
	Type      *Type
	Blocks    []*Block // the entry block first
	Line      int      // in the SIL file
	Location  Location
}

// A Block is a basic block. Its last instruction leaves it.
type Block struct {
	Label        string
	Parameters   []Operand
	Instructions []*Instruction
}

// An Instruction holds the parts of one line, sorted by kind. Each list keeps the
// order of the text.
type Instruction struct {
	Results       []string // such as "%3"
	Name          string   // such as "strong_retain"
	Attributes    []string // words in brackets and bare words, such as "init" and "take_always"
	Operands      []Operand
	Types         []*Type // those that belong to no operand
	Substitutions []*Type // the generic arguments of a call
	Members       []Member
	Targets       []Target
	Symbol        string // the mangled name of a function or a global
	Literal       string // a number as it is written, or the value of a string
	Variable      string // the Swift variable that it declares, if any
	Line          int    // in the SIL file
	Location      Location
}

// Has reports whether the instruction has an attribute.
func (in *Instruction) Has(attribute string) bool { return slices.Contains(in.Attributes, attribute) }

// An Operand is a use of a value, or the definition of a block's parameter.
type Operand struct {
	Value string // such as "%3" or "undef"
	Type  *Type  // nil where the text gives none
}

// A Target is a block that an instruction may branch to.
type Target struct {
	Label     string
	Arguments []Operand
}

// A Member names a Swift declaration, as in "#Teacher.name!getter".
type Member struct {
	Owner  string // "Teacher"
	Name   string // "name"
	Kind   string // "getter"
	Formal string // the Swift type of a method, as text, which tells most overloads apart
	Local  bool   // the owner is declared inside a function
}

// A Location is a place in the Swift source. Its zero value means that there is none.
type Location struct {
	File         string
	Line, Column int
}

// String returns "file:line".
func (l Location) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

// A Global is a global or static variable.
type Global struct {
	Name, Demangled string
	Type            *Type
	Initializer     *Block // computes a constant value, in its last instruction; or nil
	Line            int
}

// A Table gives the methods of a class, or those by which a type conforms to a protocol.
type Table struct {
	Type     *Type
	Generics []string
	Protocol string
	Entries  []Entry
	// Associated holds the associated types of a conformance.
	Associated map[string]*Type
	// Conditions are the protocols that generic arguments must conform to.
	Conditions []Condition
	Line       int
}

// An Entry is one method of a Table.
type Entry struct {
	Member
	Function  string // mangled, or empty if the compiler dropped it
	Inherited bool
}

// A Condition requires a type to conform to a protocol.
type Condition struct {
	Type     *Type
	Protocol string
}

// An Error says why a file cannot be parsed or run.
type Error struct {
	File    string
	Line    int // in the SIL file, or 0
	Message string
}

// Error returns "file:line: message".
func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Defines reports whether f is the program's own, and not a library's.
func (m *Module) Defines(f *Function) bool {
	return f.Name == "main" || f.Linkage == "hidden" || strings.Contains(f.Name, strconv.Itoa(len(m.Name))+m.Name)
}
