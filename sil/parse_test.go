package sil_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/sil"
)

const sample = `sil_stage canonical

class Crate<T> : Base, Sized where T : Equatable {
  @_hasStorage @_hasInitialValue weak var next: @sil_weak Crate<T>? { get set }
  @_hasStorage static var count: Int { get set }
  class func make() -> Self
  enum Lid {
    indirect case on(label: String, Lid), off
  }
}

// Crate.open(), loc "crate.swift":3:8, scope 1
sil hidden @$s4shop5CrateC4openyyF : $@convention(method) <T> (@guaranteed Crate<T>) -> @out [T] {
bb0(%0 : $*Array<T>, %1 : @closureCapture $Crate<T>):
  %2 = string_literal utf8 "a \"b\"\n// \u{7F}", loc * "crate.swift":4:9, scope 2 // user: %3
  (%3, %4) = begin_apply [nothrow] %2<Int>(%1) : $() -> ()
  switch_enum %3 : $Crate<T>.Lid, case #Crate.Lid.on!enumelt: bb1, default bb2
}
`

func parse(text string) (*sil.Module, error) { return sil.Parse("x.sil", strings.NewReader(text)) }

func TestParse(t *testing.T) {
	m, err := parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	crate, lid, f := m.Declarations["Crate"], m.Declarations["Crate.Lid"], m.Function("$s4shop5CrateC4openyyF")
	literal, call, branch := f.Blocks[0].Instructions[0], f.Blocks[0].Instructions[1], f.Blocks[0].Instructions[2]
	for i, pair := range [][2]any{
		{m.Name, "shop"},
		{[]any{crate.Generics, len(crate.Inherits), len(crate.Fields), crate.Fields[0].Type.Name}, []any{[]string{"T"}, 2, 1, "Optional"}},
		{[]any{lid.Fields[0].Indirect, lid.Fields[0].Type.Labels, lid.Fields[1]}, []any{true, []string{"label", ""}, sil.Field{Name: "off"}}},
		{[]any{f.Demangled, f.Line, f.Location.Line}, []any{"Crate.open()", 13, 3}},
		{[]any{f.Type.Generics, f.Type.Results[0].Name, f.Type.Results[0].Has("out")}, []any{[]string{"T"}, "Array", true}},
		{[]any{literal.Literal, literal.Line, literal.Location}, []any{"a \"b\"\n// \x7f", 15, sil.Location{File: "crate.swift", Line: 4, Column: 9}}},
		{[]any{call.Results, call.Has("nothrow"), call.Substitutions[0].Name, len(call.Operands)}, []any{[]string{"%3", "%4"}, true, "Int", 2}},
		{branch.Members, []sil.Member{{Owner: "Crate.Lid", Name: "on", Kind: "enumelt"}}},
		{branch.Targets, []sil.Target{{Label: "bb1"}, {Label: "bb2"}}},
	} {
		if diff := cmp.Diff(pair[1], pair[0]); diff != "" {
			t.Errorf("part %d (-want +got):\n%s", i, diff)
		}
	}
}

func TestAsEditorsSaveIt(t *testing.T) {
	want, _ := parse(sample)
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(sample, "\n", "\r"),
		"byte-order mark":  "\ufeff" + sample,
		"no final newline": strings.TrimSpace(sample),
		"trailing spaces":  strings.ReplaceAll(sample, "\n", " \t\n"),
	} {
		got, err := parse(text)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(sil.Module{})); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadInput(t *testing.T) {
	global := func(t string) string { return "sil_stage canonical\nsil_global @g : $" + t }
	for _, test := range []struct{ text, want string }{
		{"", "x.sil: this is not SIL"},
		{"\nprint(1)", "x.sil:2: this is not SIL"},
		{"\xff\xfes\x00i\x00l\x00", "x.sil:1: this is not SIL: the text is not UTF-8"},
		{"sil_stage raw", "x.sil:1: this is raw SIL"},
		{strings.Replace(sample, "hidden", "hidden [ossa]", 1), "x.sil:13: this SIL keeps ownership"},
		{strings.TrimSuffix(sample, "}\n"), "x.sil:17: the file ends inside Crate.open(): it is truncated"},
		{sample[:strings.Index(sample, "  enum")], "x.sil:6: the file ends inside a declaration"},
		{sample[:strings.Index(sample, `\"b`)], "x.sil:15: the string does not end"},
		{sample + "sil_novelty x", "x.sil:19: unknown declaration sil_novelty"},
		{strings.Replace(sample, "string_literal utf8", "function_ref @gone", 1), "x.sil:15: unknown function gone"},
		{global(strings.Repeat("(", 100_000)), "x.sil:2: a type is nested more than 200 deep"},
		{global("Int" + strings.Repeat("?", 100_000)), "x.sil:2: a type is nested more than 200 deep"},
		{"sil_stage canonical\n" + strings.Repeat("struct A {\n", 300), "x.sil:202: declarations are nested more than 200 deep"},
	} {
		var refusal *sil.Error
		if _, err := parse(test.text); !errors.As(err, &refusal) || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("error = %v, want %s", err, test.want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestFileSizeLimit(t *testing.T) {
	if _, err := sil.Parse("x.sil", endless{}); err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("error = %v, want the limit", err)
	}
}

// FuzzParse checks that any text gives a module or an *Error with a line in the file.
func FuzzParse(f *testing.F) {
	lesson, err := os.ReadFile("../examples/lessons/static.sil")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	for paragraph := range strings.SplitSeq(string(lesson), "\n\n\n") {
		f.Add("sil_stage canonical\n" + paragraph[:min(len(paragraph), 3000)])
	}
	f.Add(`sil_stage canonical
sil_witness_table hidden <T where T : P> A<T>: P module main {
  associated_type U: @opened("1", any P & Q) Self.Type
  method #P."==": <Self> (Self) -> [Int : Self?] : nil
  conditional_conformance (T: P): dependent
}
sil @f : $@substituted <A> (<B> { var B } <A>) -> () for <@_opaqueReturnTypeOf("f", 0) __<Int>> {
bb0:
  checked_cast_addr_br take_always A in %0 : $*A to B in %1 : $*B, bb1, bb2(%0 : $A)
}`)
	f.Fuzz(func(t *testing.T, text string) {
		module, err := sil.Parse("x.sil", strings.NewReader(text))
		var refusal *sil.Error
		if module == nil && (!errors.As(err, &refusal) || refusal.Line > strings.Count(text, "\n")+strings.Count(text, "\r")+1) {
			t.Errorf("error = %#v", err)
		}
	})
}
