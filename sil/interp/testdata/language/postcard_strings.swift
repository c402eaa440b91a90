let text = """
    Dear Ada,
      the sea is "grey" \u{1F30A}
    """
print(text, text.count, #"raw \n"#)
var word = "cafe"; word += "\u{301}"; print(word, word.count, word.unicodeScalars.count, word.utf8.count)
let g = "Guten Tag!"
print(g[g.startIndex], g[g.index(before: g.endIndex)], g[g.index(g.startIndex, offsetBy: 7)])
var out = ""
for c in "great minds" { switch c { case "a", "e", "i", "o", "u", " ": continue; default: out.append(c) } }
print(out, String(out.sorted()), out.hasPrefix("gr"), "🇳🇴🇸🇪".count)
let counts = "hello".reduce(into: [Character: Int]()) { $0[$1, default: 0] += 1 }
print(counts.sorted { $0.key < $1.key }.map { "\($0.key)\($0.value)" })
print("one two".split(separator: " ").map { $0.prefix(1).uppercased() + $0.dropFirst() })
