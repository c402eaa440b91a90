// Package stdlib is the part of Swift's standard library that programs on the
// machine of package sil/vm can call. Each file holds one family of functions.
//
// A function is found by the name that Swift programmers write, such as
// "remove(at:)", among the families that its owner belongs to. One native serves all
// of a name's overloads and specialisations, since it sees the types of its call.
package stdlib

import (
	"regexp"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
	"github.com/swiftrt/swiftrt/sil/vm"
)

// New returns the library.
func New() vm.Library {
	return vm.Library{Declarations: declarations, Function: function, Requirement: requirement, Cast: castCollection, Uncaught: uncaught}
}

type (
	value  = vm.Value
	call   = vm.Call
	family = map[string]vm.Native
)

var (
	numberOwner     = regexp.MustCompile(`^(U?Int\d*|Double|Float|\w*(Integer|FloatingPoint|Numeric))$`)
	collectionOwner = regexp.MustCompile(`^(\w*(Collection|Sequence|Iterator|Array|Slice|Range|Indices)|Array\w+|_ArrayProtocol|Repeated|Stride\w+|\w*Range\w+|(String|Dictionary)\.[UKVI]\w+)(\.Iterator)?$`)
)

// familiesOf returns where to look for the members of a type or a protocol.
func familiesOf(owner string) []family {
	switch owner {
	case "":
		return []family{output, failures, references, globals, comparing}
	case "String", "Substring", "StringProtocol", "DefaultStringInterpolation":
		return []family{texts, mutations, collections, sequences, comparing}
	case "Character", "Unicode.Scalar":
		return []family{characters, comparing}
	case "Dictionary":
		return []family{dictionaries, collections, sequences, comparing}
	case "Set", "Set.Iterator":
		return []family{sets, algebra, collections, sequences, comparing}
	case "OptionSet", "SetAlgebra":
		return []family{optionSets, algebra}
	case "KeyValuePairs":
		return []family{{"init(dictionaryLiteral:)": first}, collections}
	case "AdditiveArithmetic":
		return []family{additive}
	case "Strideable":
		return []family{strideables, numbers, comparing}
	case "AnyIterator":
		return []family{closureIterators, sequences}
	case "LazySequenceProtocol":
		return []family{{"map(_:)": lazily, "filter(_:)": lazily}}
	case "ObjectIdentifier", "Identifiable":
		return []family{references, comparing}
	case "Optional":
		return []family{{"debugDescription": debugDescription}}
	case "Bool":
		return []family{booleans, comparing}
	case "Equatable", "Comparable", "Hashable", "Hasher", "RawRepresentable", "String.Index":
		return []family{comparing}
	}
	switch {
	case numberOwner.MatchString(owner):
		return []family{numbers, comparing}
	case collectionOwner.MatchString(owner):
		return []family{arrays, mutations, collections, sequences, comparing}
	}
	return nil
}

func find(families []family, name string) vm.Native {
	for _, f := range families {
		if native := f[name]; native != nil {
			return native
		}
	}
	return nil
}

var (
	decoration = regexp.MustCompile(`^(specialized )?(static )?|<[A-Z0-9, ]*>|\.getter$| infix\b`)
	ownerName  = regexp.MustCompile(`^((?:_?[A-Z]\w*\.)*)(.*)`)
	word       = regexp.MustCompile(`[A-Za-z][a-z0-9]*`)
	ending     = regexp.MustCompile(`(F|f[Cc]|[vi][gsMr]|Tgq?5)Z?$`)
)

// function takes a function's name from the comment that the compiler puts above it.
func function(f *sil.Function) vm.Native {
	if strings.HasPrefix(f.Name, "$sSa9removeAll15keepingCapacityySb_tFfA_") {
		return nothing // the one default argument that may have no body
	}
	parts := ownerName.FindStringSubmatch(decoration.ReplaceAllString(f.Demangled, ""))
	owner, name := strings.TrimSuffix(parts[1], "."), strings.TrimSuffix(parts[2], "(_:_:)")
	if word.MatchString(name) {
		name = parts[2] // it is no operator
	}
	if f.Name != f.Demangled && !spells(f.Name, name) {
		return nil
	}
	return find(familiesOf(owner), name)
}

// spells reports whether a mangled name holds the words of the name in its comment.
func spells(mangled, name string) bool {
	unspelled := []string{"init", "subscript", "setter", "modify", "read", "prefix"}
	return ending.MatchString(mangled) && !slices.ContainsFunc(word.FindAllString(name, -1), func(w string) bool {
		return !strings.Contains(mangled, w) && !slices.Contains(unspelled, w)
	})
}

// requirementNames gives the labels of requirements, which SIL leaves out. The keys
// end with a part of the Swift type where that tells overloads apart.
var requirementNames = [][3]string{
	{"hash", "", "hash(into:)"}, {"_rawHashValue", "", "_rawHashValue(seed:)"},
	{"advanced", "", "advanced(by:)"}, {"distance", "Collection", "distance(from:to:)"}, {"distance", "", "distance(to:)"},
	{"index", "Self.Index, Int)", "index(_:offsetBy:)"}, {"index", ": Collection> (Self) -> (Self.Index)", "index(after:)"},
	{"formIndex", ": Collection>", "formIndex(after:)"}, {"isMultiple", "", "isMultiple(of:)"},
	{"append", "(__owned Self.Element)", "append(_:)"}, {"swapAt", "", "swapAt(_:_:)"},
	{"-", "(Self) -> Self", "- prefix(_:)"}, {"truncatingRemainder", "", "truncatingRemainder(dividingBy:)"},
	{"addingReportingOverflow", "", "addingReportingOverflow(_:)"}, {"subtractingReportingOverflow", "", "subtractingReportingOverflow(_:)"},
	{"multipliedReportingOverflow", "", "multipliedReportingOverflow(by:)"},
	{"index", "BidirectionalCollection> (Self) -> (Self.Index)", "index(before:)"}, {"formIndex", "Bidirectional", "formIndex(before:)"},
	{"round", "", "round(_:)"}, {"rounded", "", "rounded(_:)"},
	{"isLess", "", "<"}, {"isEqual", "", "=="}, {"isLessThanOrEqualTo", "", "<="},
	{"init", "_ExpressibleByBuiltinIntegerLiteral", "init(_:)"}, {"init", "ExpressibleByIntegerLiteral", "init(_:)"},
	{"init", "_ExpressibleByBuiltinFloatLiteral", "init(_:)"}, {"init", "ExpressibleByFloatLiteral", "init(_:)"},
	{"init", "Type) -> (T) -> Self?", "init(exactly:)"}, {"init", "Type) -> (T) -> Self", "init(_:) or a variant"},
	{"init", "(Source) -> Self?", "init(exactly:)"}, {"init", "(UInt) -> Self", "init(truncatingIfNeeded:)"},
	{"init", "(Int) -> Self", "init(_:)"}, {"init", "(Double) -> Self", "init(_:)"}, {"init", "(Source) -> Self", "init(_:)"}, {"init", "-> () -> Self", "init()"},
	{"init", "_ExpressibleByBuiltinStringLiteral", "init(_builtinStringLiteral:utf8CodeUnitCount:isASCII:)"},
	{"init", "ExpressibleByStringLiteral", "init(_:)"},
}

func requirement(self *vm.Type, member sil.Member) vm.Native {
	if self.Library == "" {
		return nil
	}
	name := member.Name
	i := slices.IndexFunc(requirementNames, func(r [3]string) bool { return r[0] == name && strings.Contains(member.Formal, r[1]) })
	switch {
	case i >= 0:
		name = requirementNames[i][2]
	case name == "init":
		return nil
	case member.Kind == "setter" || member.Kind == "modify":
		name += "." + member.Kind
	case member.Kind == "" && word.MatchString(name):
		name += "()"
	}
	return find(append(familiesOf(self.Library), comparing), name)
}

// first is the native that returns its first argument.
func first(c *call) value { return c.Take(0) }

func nothing(*call) value { return value{} }

// optional consumes v, and returns it as an optional that is nil unless ok is set.
func optional(v value, ok bool) value {
	if !ok {
		return vm.None
	}
	return vm.Some(v)
}

// declarations gives the layout of the types that inlined code opens, and the
// associated types and conformances of the rest. A struct whose only field starts
// with an underscore is represented as that field.
var declarations = strings.NewReplacer("{ ", "{\n", "; ", "\n", " }", "\n}", "var ", "@_hasStorage var ").Replace(`
typealias Void = ()
typealias AnyClass = any AnyObject.Type
typealias Float64 = Double
typealias Float32 = Float
typealias UnicodeScalar = Unicode.Scalar
typealias StrideToIterator<T> = IndexingIterator<StrideTo<T>>
typealias StrideThroughIterator<T> = IndexingIterator<StrideThrough<T>>
protocol AnyObject
protocol Sendable
protocol Error
protocol Equatable
protocol Hashable : Equatable
protocol Comparable : Equatable
protocol CustomStringConvertible
protocol CustomDebugStringConvertible
protocol Numeric : Hashable, Comparable, CustomStringConvertible
protocol BinaryInteger : Numeric { typealias Stride = Int; typealias IntegerLiteralType = Self; typealias Magnitude = UInt }
protocol FloatingPoint : Numeric { typealias Stride = Self; typealias IntegerLiteralType = Int64; typealias FloatLiteralType = Self; typealias Magnitude = Self }
protocol Sequence { typealias Iterator = IndexingIterator<Self> }
protocol Collection : Sequence { typealias Iterator = IndexingIterator<Self>; typealias Index = Int; typealias SubSequence = Slice<Self>; typealias Indices = DefaultIndices<Self> }
enum Never
enum Optional<Wrapped> : Hashable { case none, some(Wrapped) }
enum Result<Success, Failure> : Hashable { case success(Success), failure(Failure) }
enum FloatingPointSign : Hashable { case plus, minus }
enum FloatingPointRoundingRule { case toNearestOrAwayFromZero, toNearestOrEven, up, down, towardZero, awayFromZero }
struct Bool : Hashable, CustomStringConvertible { var _value: Builtin.Int1 }
extension Unicode { struct Scalar : Hashable, Comparable, CustomStringConvertible { var _value: UInt32 } }
struct StaticString { var _startPtrOrData: Builtin.Word; var _utf8CodeUnitCount: Builtin.Word; var _flags: Builtin.Int8 }
struct ObjectIdentifier : Hashable { var _value: Builtin.RawPointer }
struct Unmanaged<Instance> { var _value: Instance }
struct _OptionalNilComparisonType
struct Hasher
struct Character : Hashable, Comparable, CustomStringConvertible
struct String : Collection, Hashable, Comparable, CustomStringConvertible { typealias Element = Character; typealias SubSequence = Substring; typealias StringLiteralType = String }
extension String { struct Index : Hashable, Comparable { var _rawBits: UInt64 } }
struct Substring : Collection, Hashable, Comparable, CustomStringConvertible { typealias Element = Character; typealias SubSequence = Substring; typealias Index = String.Index }
extension String { struct UTF8View : Collection { typealias Element = UInt8 } }
extension String { struct UTF16View : Collection { typealias Element = UInt16 } }
extension String { struct UnicodeScalarView : Collection { typealias Element = Unicode.Scalar } }
struct Array<Element> : Collection, Hashable, CustomStringConvertible { typealias SubSequence = ArraySlice<Element>; typealias Indices = Range<Int> }
struct ArraySlice<Element> : Collection, Hashable, CustomStringConvertible { typealias SubSequence = ArraySlice<Element>; typealias Indices = Range<Int> }
struct Dictionary<Key, Value> : Collection, Hashable, CustomStringConvertible { typealias Element = (key: Key, value: Value) }
struct Set<Element> : Collection, Hashable, CustomStringConvertible
struct KeyValuePairs<Key, Value> : Collection { typealias Element = (key: Key, value: Value) }
extension Dictionary { struct Keys : Collection { typealias Element = Key } }
extension Dictionary { struct Values : Collection { typealias Element = Value } }
struct Range<Bound> : Collection, Hashable, CustomStringConvertible { var lowerBound: Bound; var upperBound: Bound; typealias Element = Bound; typealias SubSequence = Range<Bound> }
struct ClosedRange<Bound> : Collection, Hashable, CustomStringConvertible { var lowerBound: Bound; var upperBound: Bound; typealias Element = Bound }
struct PartialRangeFrom<Bound> : Sequence { var lowerBound: Bound; typealias Element = Bound }
struct PartialRangeUpTo<Bound> { var upperBound: Bound }
struct PartialRangeThrough<Bound> { var upperBound: Bound }
struct StrideTo<Element> : Sequence { var _start: Element; var _end: Element; var _stride: Element.Stride }
struct StrideThrough<Element> : Sequence { var _start: Element; var _end: Element; var _stride: Element.Stride }
struct Repeated<Element> : Collection
struct IndexingIterator<Base> { typealias Element = Base.Element }
struct Slice<Base> : Collection { typealias Element = Base.Element; typealias SubSequence = Slice<Base> }
struct DefaultIndices<Base> : Collection { typealias Element = Base.Index }
struct ReversedCollection<Base> : Collection { var _base: Base; typealias Element = Base.Element }
struct LazySequence<Base> : Collection { var _base: Base; typealias Element = Base.Element; typealias Elements = Base }
struct LazyMapSequence<Base, Element> : Collection { var _base: Base; var _transform: Any; typealias Elements = LazyMapSequence<Base, Element> }
struct LazyFilterSequence<Base> : Sequence { var _base: Base; var _predicate: Any; typealias Element = Base.Element; typealias Elements = LazyFilterSequence<Base> }
struct AnyIterator<Element> : Sequence { typealias Iterator = AnyIterator<Element> }
struct DropFirstSequence<Base> : Sequence { typealias Element = Base.Element }
struct PrefixSequence<Base> : Sequence { typealias Element = Base.Element }
struct FlattenSequence<Base> : Collection { typealias Element = Base.Element.Element }
struct EnumeratedSequence<Base> : Sequence { var _base: Base; typealias Element = (offset: Int, element: Base.Element) }
struct Zip2Sequence<A, B> : Sequence { var _sequence1: A; var _sequence2: B; typealias Element = (A.Element, B.Element) }
` + each("struct % : BinaryInteger { var _value: Builtin.Int64 }", "Int Int8 Int16 Int32 Int64 UInt UInt8 UInt16 UInt32 UInt64") +
	each("struct % : FloatingPoint { var _value: Builtin.FPIEEE64 }", "Double Float") +
	each("struct % { var _rawValue: Builtin.RawPointer }", "UnsafePointer<T> UnsafeMutablePointer<T> UnsafeRawPointer UnsafeMutableRawPointer OpaquePointer"))

// each repeats a declaration for each of some names.
func each(declaration, names string) (all string) {
	for name := range strings.FieldsSeq(names) {
		all += strings.Replace(declaration, "%", name, 1) + "\n"
	}
	return all
}
