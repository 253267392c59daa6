"""The command line. It imports little, so that --help is quick; commands/ does the work."""

import argparse
import gc
import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from casemix.errors import CasemixError
from casemix.specs.choices import VALIDATION_METHODS


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    # dbt makes millions of small objects, and Python's default spends a tenth of a short run looking them over.
    gc.set_threshold(100_000)
    try:
        from casemix.commands import handlers

        getattr(handlers, f"{options.command}_command")(options)
    except CasemixError as error:
        print(f"casemix: {error}", *getattr(error, "__notes__", []), sep="\n", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"casemix: {error.filename or 'a file'}: {error.strerror or error}.", file=sys.stderr)
        return 1
    except MemoryError:
        print("casemix: out of memory. Use a larger machine, or a shorter period.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("casemix: interrupted. Earlier models are as they were.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    variables = argparse.ArgumentParser(add_help=False)
    variables.add_argument("--vars", metavar="YAML", help="settings, such as '{casemix_lookback_days: 365}'")
    folder = argparse.ArgumentParser(add_help=False)
    folder.add_argument("--project-dir", type=Path, default=Path(), help="the dbt project (default: here)")
    project = argparse.ArgumentParser(add_help=False, parents=[variables, folder])
    project.add_argument("--profiles-dir", type=Path, help="the folder of profiles.yml, as for dbt")
    project.add_argument("--target", help="the target of the profile, as for dbt")
    period = argparse.ArgumentParser(add_help=False)
    period.add_argument("--from", dest="since", type=iso_date, metavar="DATE", help="the first discharge date to use")
    period.add_argument("--until", type=iso_date, metavar="DATE", help="the last discharge date to use")

    parser = argparse.ArgumentParser(prog="casemix", description="Risk-adjusted hospital mortality, in the warehouse.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=parents)

    demo = command("demo", "simulate hospitals with a known truth, and run on them", variables)
    demo.add_argument("--encounters", type=count, default=50_000, metavar="N", help="stays (default: %(default)s)")
    demo.add_argument("--out", type=Path, default=Path("demo"), help="the folder to write (default: demo)")

    run = command("run", "score a folder of files, fit models and write a report", variables)
    run.add_argument("folder", type=Path, metavar="DIR", help="holds encounters.csv, diagnoses.csv and so on")
    run.add_argument("--out", type=Path, required=True, help="the folder to write")
    fitting = run.add_mutually_exclusive_group()
    fitting.add_argument("--no-fit", action="store_true", help="compute the scores only")
    fitting.add_argument("--models", type=Path, metavar="EARLIER_OUT", help="predict with the models fitted there")

    init = command("init", "add the package and commented settings to a dbt project", folder)
    # It runs no dbt, but a script may give every project command the same options.
    init.add_argument("--vars", "--profiles-dir", "--target", help=argparse.SUPPRESS)
    init.add_argument(
        "--package", metavar="URL_OR_PATH", help="a git URL#REVISION or a folder (default: a copy of this tool's own)"
    )

    fit = command("fit", "fit models, and write them into the project as a seed", project, period)
    fit.add_argument("models", nargs="*", metavar="MODEL", help="default: each that the data can support")

    validate = command("validate", "validate fitted models, and store the results", project)
    validate.add_argument("models", nargs="*", metavar="MODEL", help="default: every fitted model")
    validate.add_argument("--method", choices=VALIDATION_METHODS, help="default: the model's own")
    validate.add_argument("--folds", type=count, metavar="K", help="folds of k_fold (10), or groups of facilities")
    repeat_or_compare = validate.add_mutually_exclusive_group()
    repeat_or_compare.add_argument(
        "--replicates", type=count, metavar="N", help="bootstrap resamples (1,000), or k_fold repeats (1)"
    )
    repeat_or_compare.add_argument("--against", metavar="MODEL", help="compare with another model of the same stays")

    recalibrate = command("recalibrate", "store a model with a new intercept as a new version", project, period)
    recalibrate.add_argument("model", metavar="MODEL")
    recalibrate.add_argument("--slope", action="store_true", help="refit the slope too")

    report = command("report", "write the HTML report", project)
    report.add_argument("--out", type=Path, help="the file to write (default: report.html in the project)")

    evaluate = command("evaluate", "compute the validation metrics of anyone's predictions")
    evaluate.add_argument("file", type=Path, metavar="FILE", help="CSV or Parquet")
    evaluate.add_argument("--outcome", required=True, metavar="COL", help="the yes/no column")
    evaluate.add_argument("--risk", required=True, metavar="COL", help="the column of probabilities")
    evaluate.add_argument("--against", metavar="COL", help="compare with another column of probabilities")
    evaluate.add_argument("--threshold", type=float, default=0.5, metavar="P", help="of the confusion matrix (0.5)")
    evaluate.add_argument("--json", action="store_true", help="print JSON that maps metric name to value")

    importing = command("import", "turn an official mapping release into a seed that overrides ours", project)
    importing.add_argument("kind", choices=["ccsr"], metavar="KIND", help="ccsr")
    importing.add_argument("file", type=Path, metavar="FILE", help="AHRQ's zip or CSV, or GEMINI's Canadian CSV")
    return parser


def iso_date(text: str) -> str:
    return date.fromisoformat(text).isoformat()


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
