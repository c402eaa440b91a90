print("\u{107}".hasPrefix("c\u{301}"))
