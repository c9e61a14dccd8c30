import { clsx } from "clsx";
import type { TFunction } from "i18next";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { RequestRecord } from "../../../../runtime/protocol/usage.ts";
import { formatCount, markEstimate } from "../../../i18n/format.ts";
import { Tooltip } from "../../../ui/tooltip.tsx";
import { Group } from "../figures.tsx";
import { TOKEN_FILLS } from "../token-mix.tsx";

const LATEST_REQUESTS = 60;

const FILLS = { cached: TOKEN_FILLS.cached, reread: TOKEN_FILLS.read, cacheUnknown: "bg-line-strong" };

interface Bar {
  number: number;
  request: RequestRecord;
  tokens: number;
  /** `null` where the server did not tell. */
  cached: number | null;
}

function toBar(request: RequestRecord, index: number): Bar {
  const { input, cacheRead, cacheWrite } = request.usage;
  const number = index + 1;
  if (input === null) return { number, request, tokens: request.estimate, cached: null };
  return { number, request, tokens: input + (cacheRead ?? 0) + (cacheWrite ?? 0), cached: cacheRead };
}

function describe(t: TFunction, { number, request, tokens, cached }: Bar): string {
  const name = { purpose: t(`inspector.purpose.${request.purpose}`), number };
  const figures =
    cached === null
      ? t("inspector.requestWithoutCache", {
          ...name,
          tokens: markEstimate(formatCount(tokens), request.usage.input === null),
        })
      : t("inspector.request", { ...name, cached: formatCount(cached), read: formatCount(tokens - cached) });
  return request.cacheBreak ? `${figures}\n${t(`inspector.cause.${request.cacheBreak}`)}` : figures;
}

export function RequestPlot({ requests }: { requests: RequestRecord[] }): ReactNode {
  const { t } = useTranslation();
  const bars = requests.map(toBar).slice(-LATEST_REQUESTS);
  const peak = Math.max(1, ...bars.map(({ tokens }) => tokens));

  if (bars.length === 0) {
    return (
      <Group title={t("inspector.requests")}>
        <p className="text-muted text-xs">{t("inspector.noRequests")}</p>
      </Group>
    );
  }
  return (
    <Group title={t("inspector.requests")} aside={<Legend hasUnknown={bars.some(({ cached }) => cached === null)} />}>
      <div className="mt-4 flex gap-2">
        <div aria-hidden className="-my-2 flex flex-col justify-between text-right text-2xs text-faint">
          <span>{formatCount(peak)}</span>
          <span>{formatCount(0)}</span>
        </div>
        <div className="flex h-20 min-w-0 flex-1 items-end gap-px @4xl:gap-1 border-line border-y">
          {bars.map((bar) => (
            <Column key={bar.number} bar={bar} peak={peak} />
          ))}
        </div>
      </div>
      <ul aria-label={t("inspector.cacheBreak")} className="mt-5 max-h-22 overflow-y-auto text-xs empty:hidden">
        {bars.toReversed().map(
          ({ number, request: { purpose, cacheBreak } }) =>
            cacheBreak && (
              <li key={number} className="flex items-center gap-2 py-0.5">
                <BreakMark />
                <span className="shrink-0">{`${t(`inspector.purpose.${purpose}`)} ${number}`}</span>
                <span className="truncate text-muted">{t(`inspector.cause.${cacheBreak}`)}</span>
              </li>
            ),
        )}
      </ul>
    </Group>
  );
}

function Column({ bar, peak }: { bar: Bar; peak: number }): ReactNode {
  const { t } = useTranslation();
  const { tokens, cached, request } = bar;
  const description = describe(t, bar);
  const height = (part: number): { height: string } => ({ height: `${(part / peak) * 100}%` });
  return (
    <Tooltip text={description}>
      <div
        role="img"
        aria-label={description}
        className="relative flex h-full max-w-10 flex-1 flex-col items-center justify-end hover:bg-hover"
      >
        <div
          className={clsx("w-full rounded-t-xs", cached === null ? FILLS.cacheUnknown : FILLS.reread)}
          style={height(tokens - (cached ?? 0))}
        />
        <div className={clsx("w-full", FILLS.cached)} style={height(cached ?? 0)} />
        {request.cacheBreak && <BreakMark className="absolute -bottom-3" />}
      </div>
    </Tooltip>
  );
}

function BreakMark({ className }: { className?: string }): ReactNode {
  return <span className={clsx("size-1.5 shrink-0 rotate-45 bg-star", className)} />;
}

function Legend({ hasUnknown }: { hasUnknown: boolean }): ReactNode {
  const { t } = useTranslation();
  const kinds = ["cached", "reread", ...(hasUnknown ? (["cacheUnknown"] as const) : [])] as const;
  return (
    <div className="flex gap-3 whitespace-nowrap text-2xs *:flex *:items-center *:gap-1.5">
      {kinds.map((kind) => (
        <span key={kind}>
          <span className={clsx("size-2 rounded-xs", FILLS[kind])} />
          {t(`inspector.${kind}`)}
        </span>
      ))}
      <span>
        <BreakMark />
        {t("inspector.cacheBreak")}
      </span>
    </div>
  );
}
