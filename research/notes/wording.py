"""The fixed words of notes and digests, in English and Chinese."""

from dataclasses import dataclass
from datetime import date

from research.core import words


@dataclass(frozen=True)
class NoteLanguage:
    code: str
    digest_title: str
    note_title: str
    index_title: str
    today: str
    evidence: str
    history: str
    no_history: str
    details: str
    warnings: str
    not_advice: str
    unverified: str
    flagged: str
    story_id: str
    window: str
    latest_only: str
    counted: str
    leading: str
    mention: str
    with_count: str
    compared: str
    earlier: str
    other_run: str
    related: str
    overview: str
    no_news: str
    by_model: str
    by_keyword: str
    colon: str
    comma: str

    def day(self, when: date) -> str:
        return f"{when.year}年{when.month}月{when.day}日" if self.code == "zh" else words.day(when, year=True)

    def stories(self, number: int) -> str:
        return f"{number} 条新闻" if self.code == "zh" else words.count(number, "story", "stories")

    def digest_name(self, day: date) -> str:
        return f"{self.digest_title.format(day=day.isoformat())}.md"


ENGLISH = NoteLanguage(
    code="en",
    digest_title="Topic digest ({day})",
    note_title="{topic}, {day}",
    index_title="Notes of {day}",
    today="Today",
    evidence="Today's evidence",
    history="What history adds",
    no_history="No earlier note bears on this.",
    details="Topic notes",
    warnings="Warnings",
    not_advice="For information only. This is not investment advice.",
    unverified="(unverified)",
    flagged="flagged: reads like an instruction",
    story_id="id {id}",
    window="News from {since} to {now} ({zone}).",
    latest_only="These are the latest {shown} of {stories}.",
    counted="{stories} on {topic}.",
    leading=" Among them: “{title}”",
    mention="Mentioned in its summary: “{text}”",
    with_count="{topic} ({stories})",
    compared="The last note, {link}, had {before}; this one has {stories}.",
    earlier="Before that: {link}, {stories}.",
    other_run="From the run of {time}",
    related="Related: {link}.",
    overview="News on {topics}.",
    no_news="No news on: {topics}.",
    by_model="Written by {writer}.",
    by_keyword="Matched by keyword by the built-in Researcher, which uses no model and gives no opinion.",
    colon=": ",
    comma=", ",
)
CHINESE = NoteLanguage(
    code="zh",
    digest_title="主题新闻观察（{day}）",
    note_title="{topic}（{day}）",
    index_title="{day}的笔记",
    today="今日要点",
    evidence="今日证据",
    history="历史补充",
    no_history="暂无相关的历史笔记。",
    details="主题详解",
    warnings="提示",
    not_advice="本文仅供参考，不构成投资建议。",
    unverified="（未核实）",
    flagged="已标记：内容疑似指令",
    story_id="编号 {id}",
    window="新闻时段：{since} 至 {now}（{zone}）。",
    latest_only="共 {stories}，以上为最新的 {shown} 条。",
    counted="{topic}：共 {stories}。",
    leading="其中包括：“{title}”",
    mention="正文提及：“{text}”",
    with_count="{topic}（{stories}）",
    compared="上一篇笔记 {link} 有 {before}，本篇有 {stories}。",
    earlier="更早：{link}，{stories}。",
    other_run="{time} 所写",
    related="相关：{link}。",
    overview="今日主题：{topics}。",
    no_news="以下主题没有新闻：{topics}。",
    by_model="由 {writer} 撰写。",
    by_keyword="由内置研究员按关键词匹配，未使用模型，不含观点。",
    colon="：",
    comma="、",
)
WORDINGS = {wording.code: wording for wording in (ENGLISH, CHINESE)}


def label_of(topic: str, day: date, wording: NoteLanguage) -> str:
    """What a topic's note is called in a link, and as a title where no model gave one."""
    shown = topic[0].upper() + topic[1:] if topic.split()[0].islower() else topic
    return wording.note_title.format(topic=shown, day=wording.day(day))
