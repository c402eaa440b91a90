protocol Part { func text() -> String }
struct Word: Part { var s: String; func text() -> String { s } }
struct Row: Part { var parts: [Part]; func text() -> String { parts.map { $0.text() }.joined(separator: " ") } }
@resultBuilder struct Menu {
    static func buildBlock(_ p: Part...) -> Part { Row(parts: p) }
    static func buildEither(first: Part) -> Part { first }
    static func buildEither(second: Part) -> Part { second }
    static func buildArray(_ p: [Part]) -> Part { Row(parts: p) }
}
func menu(@Menu _ content: () -> Part) -> String { content().text() }
for hungry in [true, false] { print(menu { Word(s: "soup"); if hungry { Word(s: "pie") } else { Word(s: "tea") }; for i in 1...2 { Word(s: "#\(i)") } }) }
