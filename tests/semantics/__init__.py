"""A second definition of the rule language, and random rule files on which the product is held against it.

It follows docs/language.md, walks the model and shares nothing with the lowering. It sees the product only
through public output.

    the definition   house, position, troubles, scope, expressions, built_ins, questions, counts, game,
                     views, examples, records, fields
    every game       truth
    random files     base_game, choices, claims, phrases, rule_files; nesting
    the comparison   trial, with verdicts, replies and score_table; shrink; samples, for the full deck
"""
