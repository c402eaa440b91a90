// A search goes by characters, not by bytes.
let word = "c\u{301}ma e\u{301}"
print(word.hasPrefix("c"), word.hasPrefix("c\u{301}m"), word.hasSuffix("é"), word.hasSuffix("e"), word.contains("ma"), word.contains("cm"))
print("👍🏽".hasPrefix("👍"), "🇫🇷🇪🇸".contains("🇷🇪"), "a\r\n".hasSuffix("\n"), "a".hasPrefix("ab"), "a".hasSuffix(""), "ab".contains(""))
print("x, a, , b, c".dropFirst(3).split(separator: ", ", maxSplits: 2))
var line = "$"
print(line.first!.isSymbol, line.first!.isNewline, to: &line)
print(line, line.last!.isNewline)
