"""What the usual exceptions mean in these exercises.

Each entry has a pattern for "Kind: text", with the line of code below it; a mistake's id; and a
sentence. The first that matches is used. A certain meaning is the cause. A likely one is told
only when no edit of the code names a better.
"""

CERTAIN = [
    (
        r"(?:truth value|bitwise_).*\n.*[<>=] *[\w.]+ *[&|] *[\w.]+ *[<>=]",
        "comparison-brackets",
        "joins comparisons with & or |, which bind tighter than they do: "
        "each comparison needs its own brackets",
    ),
    (
        r"operand type.*(?:method|function)'|(?:method|function)' object is not",
        "not-called",
        "uses a function or method as if it were its result: the brackets that call it are missing",
    ),
    (
        r"Cannot interpret '.*' as a data type",
        "shape-not-a-tuple",
        "gives a shape as separate numbers, and NumPy wants them in one tuple",
    ),
    (
        r"Quantiles must be in the range",
        "percent-for-share",
        "gives quantile a percentage, and it takes a share from 0 to 1",
    ),
    (
        r"not found in axis",
        "drops-rows",
        "asks pandas to drop a label that it does not find: "
        "drop looks among the rows unless it is told columns",
    ),
    (
        r"(\w+)\(\) got an unexpected keyword argument '(\w+)'",
        "no-such-keyword",
        "gives {0} a keyword, {1}, that it does not have",
    ),
    (
        r"cannot import name '(\w+)'",
        "bad-import",
        "imports {0} from a module that does not have it",
    ),
    (
        r"NotImplementedError: (\w+) is not written",
        "calls-unwritten",
        "calls {0}, which is not written yet",
    ),
    (
        r"NotImplementedError",
        "calls-unwritten",
        "reaches a `raise NotImplementedError`: part of it, or a function that it calls, "
        "is not written yet",
    ),
    (
        r"NameError: name '(np|pd|math|numpy)'",
        "missing-import",
        "uses {0} without importing it under that name",
    ),
    (
        r"NameError: name '(exp|log|sqrt|mean|dot|zeros|e)'",
        "undefined-name",
        "uses {0} on its own, and it comes from a module such as NumPy",
    ),
    (
        r"NameError: name '(\w+)'",
        "undefined-name",
        "uses the name {0}, which is not defined: it is misspelt, or never set or imported",
    ),
    (
        r"UnboundLocalError.*'(\w+)'",
        "used-before-set",
        "uses {0} before giving it a value: it is set only later or in a loop that did not run, "
        "or it hides a function of the same name",
    ),
    (
        r"Cannot cast ufunc|Cannot cast array data from dtype\('float",
        "in-place-on-integers",
        "updates an integer array in place, and it cannot hold the fractions: "
        "inputs may be integers",
    ),
    (
        r"ufunc 'bitwise_xor'|for \^",
        "caret-for-power",
        "uses ^ for a power, and in Python that is bitwise exclusive or",
    ),
    (
        r"module '([\w.]+)' has no attribute '(\w+)'",
        "no-such-function",
        "calls {0}.{1}, which does not exist",
    ),
    (
        r"'[\w.]*Generator' object has no attribute '(\w+)'",
        "legacy-generator",
        "calls rng.{0}, which belongs to NumPy's old random functions: "
        "a Generator's methods have other names",
    ),
    (
        r"truth value of (?:an (?:empty )?array|a Series)",
        "array-as-condition",
        "uses a whole array as one condition (in if, and, or, max or min), "
        "and each entry needs its own test",
    ),
    (
        r"'(?:numpy\.)?(\w+)' object is not callable",
        "not-callable",
        "calls a {0} as if it were a function: a * is missing before a bracket, "
        "round brackets stand for square ones, or a variable hides a function",
    ),
    (
        r"Integers to negative integer powers",
        "integer-power",
        "raises an integer to a negative power, which NumPy refuses: inputs may be integers",
    ),
]
LIKELY = [
    (
        r"Singular matrix|not positive definite",
        "singular-matrix",
        "factors or inverts a matrix that is singular here",
    ),
    (
        r"list assignment index",
        "assigns-past-end",
        "assigns to a position that its list does not have yet: a list grows by append",
    ),
    (
        r"'(?:tuple|range)' object does not support item assignment",
        "cannot-be-changed",
        "changes a tuple or a range in place, and only a list or an array can be changed",
    ),
    (
        r"zero-size array|empty sequence|iterable argument is empty",
        "empty-array",
        "takes the minimum or maximum of nothing",
    ),
    (
        r"scale < 0",
        "negative-spread",
        "draws with a negative standard deviation: the mean comes first, then the spread",
    ),
    (
        r"inhomogeneous",
        "ragged-array",
        "packs things of different shapes into one array: return them as a tuple",
    ),
    (
        r"dimensions of the array must be square",
        "not-square",
        "inverts or solves with a matrix that is not square",
    ),
    (
        r"convert float (?:NaN|infinity) to integer",
        "nan-to-integer",
        "stores NaN or infinity as an integer",
    ),
    (
        r"larger sample than population|negative dimensions",
        "impossible-count",
        "asks for a number of entries that cannot be had",
    ),
    (
        r"matmul.*enough dimensions",
        "matrix-product-of-number",
        "uses @ with a plain number, and a matrix product needs arrays on both sides",
    ),
    (
        r"matmul|not aligned",
        "inner-sizes-differ",
        "takes a matrix product whose inner sizes differ: the left side needs as many columns as "
        "the right has rows, so check the order and the transpose",
    ),
    (
        r"broadcast",
        "shapes-do-not-broadcast",
        "combines arrays entry by entry whose shapes do not line up: NumPy matches them from the "
        "last axis, so one entry a sample cannot meet one entry a feature",
    ),
    (
        r"AxisError.*\n.*(?:concatenate|stack|append)|number of dimensions|must match exactly"
        r"|same shape",
        "shapes-do-not-stack",
        "joins arrays whose shapes do not fit side by side: a flat vector is not a column",
    ),
    (
        r"AxisError|tuple index out of range|too many indices",
        "no-such-axis",
        "asks for an axis that the array does not have: a vector has one, and a table has two",
    ),
    (
        r"boolean index did not match|boolean array indexing",
        "mask-does-not-fit",
        "uses a mask whose size does not fit the values",
    ),
    (
        r"IndexError.*(?:out of bounds|out of range)",
        "index-out-of-range",
        "indexes past the end: positions run from 0 to one less than the length",
    ),
    (
        r"cannot be interpreted as an integer|indices must be integers|valid indices"
        r"|used as indices|expected a sequence of integers",
        "not-a-whole-number",
        "uses something other than a whole number as a count or an index",
    ),
    (
        r"arrays can be converted|setting an array element with a sequence",
        "array-for-number",
        "uses an array where a single number is needed",
    ),
    (
        r"NoneType",
        "uses-none",
        "computes with None, which is what an in-place method or a function without `return` gives",
    ),
    (
        r"cannot unpack|values to unpack",
        "wrong-unpacking",
        "unpacks a result or a shape into the wrong number of names",
    ),
    (
        r"multiply sequence|concatenate (?:list|tuple)|operand type.*'(?:list|tuple)'"
        r"|'(?:list|tuple)' object has no attribute",
        "list-for-array",
        "computes with a list or tuple as if it were an array: a list cannot be divided, "
        "* repeats it and + joins it",
    ),
    (
        r"'numpy.ndarray' object has no attribute '(\w+)'",
        "no-such-method",
        "uses .{0} on a NumPy array, which has no such method or attribute",
    ),
    (
        r"not subscriptable|not iterable|invalid index to scalar|has no len|unsized object"
        r"|'(?:int|float)' object has no attribute|does not support item assignment",
        "number-for-array",
        "treats a single number as if it were an array",
    ),
    (
        r"(\w+)\(\) (?:missing|takes|got)",
        "wrong-arguments",
        "calls {0} with too many arguments, or too few",
    ),
    (r"ZeroDivisionError", "divides-by-zero", "divides by zero"),
    (
        r"math domain error|expected a (?:positive|nonnegative) input",
        "outside-domain",
        "takes the logarithm or root of a number that is not positive",
    ),
    (
        r"cannot reshape",
        "cannot-reshape",
        "reshapes an array to a shape that holds a different number of values",
    ),
    (
        r"KeyError: (.*)",
        "no-such-key",
        "looks up the label {0}, which the table does not have: "
        "columns are named by the arguments, and row labels need not be positions",
    ),
    (
        r"'(\w+)' object has no attribute '(\w+)'",
        "no-such-method",
        "uses .{1} on a {0}, which has no such method or attribute",
    ),
]
NOT_FINITE = [
    (
        r"in sqrt|in (?:scalar )?power",
        "root-of-negative",
        "takes the root of a negative number, which gives NaN: "
        "rounding alone can push a 0 just below zero",
    ),
    (r"in log", "log-of-negative", "takes the logarithm of a number that is not positive"),
    (
        r"divide",
        "divides-by-zero",
        "divides by zero for some valid inputs, which gives NaN or infinity",
    ),
]
