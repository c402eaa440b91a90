package trap

// Swift's messages that more than one package reports.
const (
	StrongOverflow = "Fatal error: Object was retained too many times"
	NilUnwrap      = "Fatal error: Unexpectedly found nil while unwrapping an Optional value"
)
