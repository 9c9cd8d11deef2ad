"""Recognises formats that nnviz does not read, and says how to convert each."""

import re

from nnviz.spec.refusal import Refusal

_AS_CSV = "Save the table as CSV"
# By the first bytes of the file.
_SIGNATURES = {
    rb"MATLAB \d\.\d MAT-file": f"a MATLAB file. {_AS_CSV}, with writematrix or writetable",
    rb"\x89HDF\r\n": f"an HDF5 file. {_AS_CSV} or .npz",
    rb"CDF[\x01\x02\x05]": f"a NetCDF file. {_AS_CSV} or .npz",
    rb"PAR1[\x00-\x08\x15]": f"a Parquet file. {_AS_CSV}, as with pandas.read_parquet(…).to_csv(…)",
    rb"ARROW1\x00|FEA1\x00": f"a Feather or Arrow file. {_AS_CSV}, as with pandas.read_feather(…).to_csv(…)",
    rb"SQLite format 3\x00": f"an SQLite database. {_AS_CSV}",
    rb"\x80[\x02-\x05]": f"a Python pickle, which could run code. {_AS_CSV} or .npz",
    rb"\$FL[23]@": f"an SPSS file. {_AS_CSV}",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\x00": f"a Stata file. {_AS_CSV}, with export delimited",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": f"a SAS file. {_AS_CSV}, with PROC EXPORT",
    rb"RD[AX][23]\n|X\n\x00\x00\x00[\x02\x03]": f"an R data file. {_AS_CSV}, with write.csv",
    rb"%%MatrixMarket": f"a Matrix Market file. {_AS_CSV} or .npz",
    rb"\x00\x00\x08[\x01\x03]\x00": 'an IDX file, like those of MNIST. nnviz has MNIST as source = "mnist"',
    rb"BZh\d1AY|\xfd7zXZ\x00|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|(?s:.{257})ustar[ \x00]": "an archive. Unpack it",
}
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
_ORANGE_FLAGS = {"", "class", "meta", "ignore", "weight", "c", "m", "i", "w"}
_SPARSE_ROW = re.compile(r"[-+]?[\d.,]+( +qid:\d+)?([ \t]+\d+:[-+]?[\d.]+(e[-+]?\d+)?)+\s*(#.*)?", re.IGNORECASE)
_TIME = re.compile(r"\S+(\s+\d\d?:[0-5]\d)+\s*")


def refuse_by_signature(content: bytes) -> None:
    for signature, what in _SIGNATURES.items():
        if re.match(signature, content[:300]):
            raise Refusal(f"is {what}.")


def refuse_by_first_lines(lines: list[str]) -> None:
    if len(lines) > 3 and _is_an_orange_header(*(line.rstrip("\r\n").split("\t") for line in lines[1:3])):
        raise Refusal("is an Orange file, with types and roles below its names. Delete those two lines.")
    rows = [line for line in lines[:20] if line.strip() and not line.startswith("#")]
    if 2 * sum(bool(_SPARSE_ROW.fullmatch(row) and not _TIME.fullmatch(row)) for row in rows) > len(rows):
        raise Refusal(f"is a LIBSVM or SVMlight file. {_AS_CSV} or .npz, after sklearn.datasets.load_svmlight_file.")


def _is_an_orange_header(types: list[str], flags: list[str]) -> bool:
    """A space-separated list of values also counts as a type. The roles are mostly blank."""
    are_types = len(types) > 1 and all(kind in _ORANGE_TYPES or " " in kind for kind in types)
    has_roles = set(flags) <= _ORANGE_FLAGS and ("" in flags or "class" in flags)
    return are_types and has_roles and not _ORANGE_TYPES.isdisjoint(types)
