print("\u{107}".hasSuffix("c\u{301}"))
