from pathlib import Path

from casemix.warehouse.project import Project

REPORT = "report.html"


def write_report(project: Project, path: Path) -> None:
    models = project.query(f"select model_name, status from {project.relation('casemix__models')}")
    path.write_text(models.to_html(index=False), encoding="utf-8")
