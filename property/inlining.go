package property

// The methods of a generic type are compiled in each package that instantiates it,
// and can inline a third package's functions there only if this package's export
// data holds their bodies. It holds those that were inlined here, so this
// instantiates the common paths once. The linker drops the code.
var _ = []any{(*Global[int]).Get, (*Global[int]).Set, (*Global[int]).Modify, (*Observed[int, int]).Set, (*Stored[int]).Modify}
